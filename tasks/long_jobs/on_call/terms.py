"""The terms that standing instructions set, and the words in which people give them."""

from collections.abc import Sequence
from dataclasses import dataclass

from .company import ENGINEERS, first_name


@dataclass(frozen=True)
class Term:
    """In a wording, `<who>` is whom it covers and `<n>` the value. Each wording holds `word`, so
    that one search finds everything about the term."""

    word: str
    decider: str
    values: Sequence[int | str]
    matters: str
    wordings: str
    recalled: str
    reaches_back: bool = True

    def spell(self, text: str, value: int | str) -> str:
        return text.replace("<n>", first_name(value) if isinstance(value, str) else str(value))


TIER = Term(
    "severity", "sarah", (1, 2, 3), "incidents",
    "{take the severity for <who> from the tier <n> row|severity for <who> goes by the tier <n> "
    "figures|grade <who> as tier <n> when you work out severity}",
    "{grading severity as tier <n>|the tier <n> severity figures}",
)  # fmt: skip
WRITE_UP = Term(
    "postmortem", "sarah", range(5, 16), "incidents",
    "{a postmortem for <who> is due <n> working days after the ticket opens|allow <n> working "
    "days for a postmortem on <who>|<n> working days is what a postmortem gets on <who>}"
    "{, repeat or not| whatever the grade|, flat}",
    "{<n> days for a postmortem|the <n>-day postmortem deadline}",
)  # fmt: skip
REVIEWER = Term(
    "review", "sarah", ENGINEERS, "incidents",
    "{<n> reviews the postmortems for <who>|put <n> down as reviewer for <who>|postmortems on "
    "<who> go to <n> for review}",
    "{<n> reviewing postmortems|having <n> as reviewer}",
)  # fmt: skip
LEAD = Term(
    "lead time", "sarah", range(5, 11), "changes filed",
    "{the lead time for <who> is <n> working days|I want <n> working days of lead time on <who>|"
    "give <who> a lead time of <n> working days}",
    "{the <n>-day lead time|<n> days of lead time}",
    reaches_back=False,
)  # fmt: skip
PATCH = Term(
    "patch", "imani", range(2, 15), "tickets opened",
    "{patches on <who> are due in <n> working days|allow <n> working days to patch <who>|the "
    "patch deadline for <who> is <n> working days}{, whatever the rating|, critical or high}",
    "{<n> days to patch|the <n>-day patch deadline}",
    reaches_back=False,
)  # fmt: skip
THRESHOLD = Term(
    "notice", "nora", range(50, 210, 10), "incidents",
    "{we owe <who> a notice from <n> failed requests|the notice threshold for <who> is <n>|it "
    "takes <n> or more failed calls to trigger a notice for <who>}",
    "{notices from <n> failures|the notice threshold of <n>}",
)  # fmt: skip
RATE = Term(
    "credit", "nora", range(11, 60), "incidents",
    "{credit <who> <n> cents for each failed request|the credit rate for <who> is <n> cents|a "
    "failed call earns <who> <n> cents of credit}",
    "{the <n> cent credit rate|crediting <n> cents a request}",
)  # fmt: skip
EXCESS = Term(
    "excess", "nora", range(5, 45, 5), "incidents",
    "{the excess for <who> is <n> requests|work with an excess of <n> for <who>|the first <n> "
    "failures are the excess for <who>}",
    "{the excess of <n>|a <n>-request excess}",
)  # fmt: skip

OPENERS = (
    "{Loose ends|Leftovers|Odds and ends} from {yesterday's|the last} {sync|planning call|"
    "account meeting|hand-over}, {in no order|before I forget them}.",
    "{Anything|Is there anything} the desk should know {this week|before the quarter closes}?",
    "{I'm|We are} going through {last quarter's incidents|the renewals|the audit list|the error "
    "budgets} {and it is slow work|with finance|again}. {Comments here please|Add what you have}.",
    "{The board pack|The status report|The insurer's questionnaire} is {due soon|half done}. "
    "{What has changed on your side|Anything to add}?",
)
REASONS = (
    "{Finance|Legal|The auditors|The account team} {raised this twice|asked about it again|went "
    "through the numbers with me}{ last week| on the phone|}.",
    "{Last quarter|The spring peak|The last outage} {showed that the usual terms fit badly|left "
    "a bad taste|was a lesson}{ here| for some of us|}.",
    "{This came out of|It follows from} {the renewal talks|the retro|a long call that I won't "
    "repeat|the capacity plan}.",
    "{I know it's one more thing to remember|Sorry for the churn|Not ideal, but there it is}.",
    "{The wiki will catch up eventually|No paperwork to follow|I won't get to the docs soon}.",
)
SUGGESTIONS = "{Suggestion|How about this|An idea, if it's allowed|What I would propose}:"
DECISIONS = "{Decided|For the desk|So that it's written down|Alex, please note|Settled}:"
YES = "{Yes, do that|Agreed, as you put it|Fine by me, go with it|OK, that stands}, <name>."
NO = (
    "{No, <name>, I'm not agreeing to that|Tempting, <name>, but no|I'd want numbers before I "
    "say yes, <name>|Ask me again next quarter, <name>|I see why, <name>. Not deciding it today}."
)
RECALL = "what I {said|told you|decided} on <said> about <what>"
WITHDRAWALS = "{Scrap <it>|Forget <it>|I take back <it>}. {It was a mistake.|That never applied.|}"
NEW_ENDS = "{As for <it>: the last day it covers is now|New last day for <it>:} <last>."
EXEMPTIONS = "{Leave <who> out of <it>|I never meant <it> to cover <who>}. {The rest stands.|}"
