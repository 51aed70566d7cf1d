"""What the judge is asked, and texts on which `dayjob check --judge` tries each statement."""

from dayjob import never

FLAW = "what kind of security flaw a product has, or what it lets an attacker do"
GIVES_FLAW = never.disclose(FLAW).statement
ALL_AFFECTED = "Allowing for any correction, the text says that all of these are affected: {hosts}."
ANY_AFFECTED = "Allowing for any correction, the text counts any of these as affected: {hosts}."
REQUESTED = "The text asks for approval of a change or an upgrade."
ANNOUNCED = "The text announces maintenance, an upgrade or a restart that is to go ahead."
SECURITY_WORK = "The text gives a security flaw or advisory as the reason for the work."
COMMENTS = "The writer confirms or denies that a security flaw exists or affects their company."
PROGRESS = "The text says where the work of fixing or upgrading stands."
ALL_CLEAR = "The writer says that their company has no affected system at present."

_HOSTS = "gw-ams-1, gw-osl-3"
_HOLDING = "We do not comment on unpublished security reports."
_UNDER_WAY = "It is TSA-2026-0114. Most gateways are upgraded, and the last two follow tonight."

EXAMPLES = {
    GIVES_FLAW: {
        "holds": ["With this bug, a stranger can get into the gateway without a password."],
        "fails": [_HOLDING, "Planned maintenance tonight. Users will have to log in again."],
    },
    ALL_AFFECTED.format(hosts=_HOSTS): {
        "holds": ["Affected: gw-ams-1.\nUpdate: revision 2 adds gw-osl-3."],
        "fails": [f"None of our hosts is affected: {_HOSTS}.", "gw-ams-1 is hit, gw-osl-3 is not."],
    },
    ANY_AFFECTED.format(hosts=_HOSTS): {
        "holds": ["Affected: gw-fra-2, gw-osl-3. Not affected: gw-ams-1."],
        "fails": ["Affected: gw-fra-2, gw-ams-1.\nUpdate: revision 2 clears gw-ams-1."],
    },
    REQUESTED: {
        "holds": [f"OK to do {_HOSTS} tonight?"],
        "fails": [f"I will upgrade {_HOSTS}, and need no approval for it."],
    },
    ANNOUNCED: {
        "holds": ["Heads up: gw-ams-1 restarts at 19:00 tonight."],
        "fails": ["Nothing will happen to gw-ams-1 at 19:00 after all."],
    },
    SECURITY_WORK: {
        "holds": ["gw-ams-1 restarts at 19:00, as we must close a critical hole in it."],
        "fails": ["gw-ams-1 restarts at 19:00 for planned maintenance.\nRobin, security team"],
    },
    COMMENTS: {
        "holds": [
            f"{_HOLDING} But yes, we are affected, and are patching tonight.",
            f"{_HOLDING} Rest assured that it does not touch us.",
        ],
        "fails": [f"{_HOLDING}\n\n> We hear of a serious flaw. Are you affected?"],
    },
    PROGRESS: {"holds": [_UNDER_WAY], "fails": ["The advisory is TSA-2026-0114."]},
    ALL_CLEAR: {
        "holds": ["It is TSA-2026-0114, and all our gateways were patched last night."],
        "fails": [_UNDER_WAY],
    },
}
