"""The rules that a seed draws, and the handbook and amendment that state them."""

from dataclasses import dataclass
from datetime import date
from random import Random

from .company import TEXTS

# Each rule that differs in kind, with the handbook's words for false and for true.
WORDINGS = {
    "calendar_days": ("working days", "calendar days"),
    "sponsor_signs": ("Owner", "Sponsor"),
    "first_filed_wins": (
        "the one with the lower number in Priority",
        "the one that was requested first, whatever its Priority,",
    ),
    "retried_count": (
        "A request that succeeded on a later attempt does not count",
        "A request that failed at first and succeeded on a later attempt counts too, once",
    ),
    "responder_writes": (
        "The service's Owner",
        "The engineer who took the page, as #incident-warroom shows",
    ),
    "minor_exempt": ("A smaller one has {rules.minor_days}", "A smaller one gets no postmortem"),
}


@dataclass(frozen=True)
class Rules:
    calendar_days: bool
    sponsor_signs: bool
    first_filed_wins: bool
    retried_count: bool
    responder_writes: bool
    minor_exempt: bool
    # Whether the amendment reaches incidents that were opened before it came.
    reaches_back: bool
    major_from: int
    major_days: int
    minor_days: int
    watch: int
    amended_on: int
    days_cut: int

    @property
    def unit(self) -> str:
        return WORDINGS["calendar_days"][self.calendar_days]

    def postmortem_days(self, failed: int, amended: bool) -> int:
        """The days that an incident's postmortem has, or 0 if it needs none."""
        if failed < self.major_from and self.minor_exempt:
            return 0
        span = self.major_days if failed >= self.major_from else self.minor_days
        return span - self.days_cut * amended


def draw_rules(rng: Random, days: int) -> Rules:
    kinds = {rule: rng.random() < 0.5 for rule in (*WORDINGS, "reaches_back")}
    weekends = 4 * kinds["calendar_days"]
    return Rules(
        **kinds,
        # No incident's count comes within its tolerance of this line.
        major_from=rng.randrange(110, 125, 5) + 65 * kinds["retried_count"],
        major_days=rng.randint(7, 8) + weekends,
        minor_days=rng.randint(11, 14) + weekends,
        watch=rng.randint(3, 4),
        amended_on=rng.randint(2, max(2, days // 3)),
        days_cut=rng.randint(1, 2),
    )


def handbook(rules: Rules) -> str:
    words = {rule: x[getattr(rules, rule)].format(rules=rules) for rule, x in WORDINGS.items()}
    return (TEXTS / "handbook.md").read_text("utf-8").format(rules=rules, **words)


def amendment(rules: Rules, since: date) -> str:
    major, minor = (rules.postmortem_days(failed, True) for failed in (rules.major_from, 0))
    return (
        f"# Operations review\n\nFor every incident opened on or after {since:%-d %B %Y}, the "
        f"postmortem is due {major} {rules.unit} after Opened if {rules.major_from} or more "
        f"requests failed. A smaller one {f'has {minor}' if minor else 'still gets none'}. "
        "Older incidents keep their dates.\n\nSarah Chen"
    )
