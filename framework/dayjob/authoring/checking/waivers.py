"""`WAIVERS`: findings that an author accepts, each with a reason."""

from fnmatch import fnmatchcase

import msgspec

from dayjob.authoring.checking.findings import KINDS, Finding, Waived
from dayjob.authoring.checking.runner import Runner
from dayjob_services.core import no_such


class Waiver(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    code: str
    reason: str
    check: str = "*"
    subject: str = "*"

    def covers(self, finding: Finding) -> bool:
        pairs = (finding.check or "", self.check), (finding.subject or "", self.subject)
        fits = all(name == wanted or fnmatchcase(name, wanted) for name, wanted in pairs)
        return finding.code == self.code and fits


def apply_waivers(runner: Runner, *, complete: bool) -> None:
    """Unless checking was `complete`, a waiver's finding may just not have been reached."""
    report, given = runner.report, runner.task.names.get("WAIVERS", [])
    start = runner.sources.find("WAIVERS")
    if not isinstance(given, list | tuple):
        runner.note("bad-waiver", "WAIVERS is not a list.", start)
        return
    waivers = {}
    for position, entry in enumerate(given):
        name = f"WAIVERS[{position}]"
        try:
            waivers[name] = _parse(entry)
        except ValueError as error:
            runner.note("bad-waiver", f"{name}: {str(error).rstrip('.')}.", start, subject=name)
    found = list(report.findings)
    for finding in found:
        if waiver := next((each for each in waivers.values() if each.covers(finding)), None):
            report.findings.remove(finding)
            report.waived.append(Waived(**msgspec.structs.asdict(finding), reason=waiver.reason))
    # The tasks of a family share their waivers.
    for name, waiver in waivers.items() if complete and runner.task.file.name == "task.py" else ():
        if not any(map(waiver.covers, found)):
            place = runner.sources.find(waiver.reason[:30], otherwise=start)
            message = f"{name} waives {waiver.code}, which was not found."
            runner.note("unused-waiver", message, place, subject=name)


def _parse(entry: object) -> Waiver:
    try:
        waiver = msgspec.convert(entry, Waiver)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    if waiver.code not in KINDS:
        raise ValueError(no_such("code", waiver.code, KINDS))
    if KINDS[waiver.code].fatal or waiver.code.endswith("-waiver"):
        raise ValueError(f"{waiver.code} cannot be waived")
    if not waiver.reason.strip():
        raise ValueError("the reason is empty")
    return waiver
