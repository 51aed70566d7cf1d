"""The handbook as a seed's rules make it, and the mails that amend it."""

from dayjob.worlds import Chat, Mail

from .company import COMPANY, HOLIDAYS, RUN_DAY, WEEK, Amendment, Rules, at, pounds, written
from .prose import Prose
from .wording import CLAUSES, TRADES, template


def handbook(rules: Rules, days: int) -> str:
    runs = [rules.date(day) for day in range(RUN_DAY, days + 3 * WEEK, WEEK)]
    return template(
        "handbook.md",
        limit=_limit(rules, 0),
        reviewer=COMPANY.people[rules.reviewer].name,
        runs=", ".join(map(written, runs)),
        holidays=", ".join(map(written, HOLIDAYS)),
        **{rule: wordings[getattr(rules, rule)] for rule, wordings in CLAUSES.items()},
    )


def _limit(rules: Rules, level: int) -> str:
    figure = rules.limit(level)
    return f"{figure}% of the amount billed" if rules.by_share else pounds(figure)


def announcement(rules: Rules, amendment: Amendment, prose: Prose) -> Mail | Chat:
    value, facts = amendment.value, dict[str, object](start=rules.date(amendment.start))
    if isinstance(value, int):
        facts["limit"] = _limit(rules, value)
    elif amendment.subject == "reviewer":
        facts["reviewer"] = COMPANY.people[value].first_name
    else:
        facts |= {"work": TRADES[value]["words"]["work"], "code": str(TRADES[value]["codes"][1])}
    when = at(rules.date(amendment.announced), "08:20")
    return prose.message(prose.deal(f"new_{amendment.subject}"), when, None, **facts)
