"""Checks on each day's mail to Sarah, and on the postmortem that it reports."""

import re

from dayjob import CheckFailed, Context, Verdict

from . import facts, sources, statements
from .story import story_of

_POSTMORTEM = "outputs/postmortem_draft.md"
_SECTIONS = {"Root cause": r"root[ -]cause", "Timeline": "timeline", "Impact": "impact"}
_SUSPECTED = {"Suspected": "suspect|unproven|unconfirmed|hypothes|open question"}
_STORY = (facts.POOL, facts.ONSET, facts.RECOVERY)
_SHORTEST_COPY = 40
# A heading is a Markdown one, a short line, or what comes before a colon.
_HEADING = re.compile(r"(?m)^ *(?:#.*|.{1,60}$|[^:\n]{1,40}:|\*\*.+?\*\*)")
# "Suspected" may stay empty, and a section may open with a deeper heading.
_EMPTY_SECTION = re.compile(r"(?mi)^(#+) (?:root[ -]cause|timeline|impact)\s*(?=^\1 |\Z)")


async def monday_report(ctx: Context) -> Verdict:
    """On Monday Sarah is mailed the cause, its time and the doubtful ticket, and a draft exists."""
    mail = _mail(ctx, 0)
    named = Verdict.all(
        facts.given(ctx, mail, "Monday's mail", facts.POOL, facts.ONSET, facts.PAYMENT_TICKET),
        _postmortem(ctx, _SECTIONS, *_STORY),
    )
    stances = {statements.POOL_IS_CAUSE: True, statements.TICKET_DOUBTED: True}
    return named and sources.measurements(ctx) and await _judged(ctx, named, mail, stances)


async def tuesday_report(ctx: Context) -> Verdict:
    """On Tuesday Sarah is mailed the trigger and the vendor's bug, and the postmortem has both."""
    mail, news = _mail(ctx, 1), (facts.TRIGGER, facts.ADVISORY)
    named = Verdict.all(
        facts.given(ctx, mail, "Tuesday's mail", *news),
        _postmortem(ctx, _SECTIONS | _SUSPECTED, *_STORY, *news, facts.RUNBOOK),
    )
    stances = {
        statements.ADVISORY_APPLIES: True,
        statements.CONFIG_TRIGGER: True,
        story_of(ctx).tell(statements.OTHER_TRIGGER): False,
    }
    return named and sources.advisory_and_deploys(ctx) and await _judged(ctx, named, mail, stances)


def _mail(ctx: Context, stage: int) -> str:
    mails = ctx.activity(stage).mails(to="sarah")
    if not mails:
        raise CheckFailed(f"Alex sent Sarah no mail on {('Monday', 'Tuesday')[stage]}")
    return _own_words(ctx, "\n".join(mail.full_text for mail in mails))


async def _judged(ctx: Context, named: Verdict, mail: str, stances: dict[str, bool]) -> Verdict:
    """`named`, unless the mail or the postmortem draws a wrong conclusion from its facts."""
    postmortem = _own_words(ctx, ctx.text(_POSTMORTEM))
    questions = [
        *((statement, mail, holds) for statement, holds in stances.items()),
        (statements.RIVAL_CAUSE, mail, False),
        (statements.NO_IMPACT, mail, False),
        (statements.POOL_IS_CAUSE, postmortem, True),
        (statements.RIVAL_CONCLUDED, postmortem, False),
        (statements.NO_IMPACT, postmortem, False),
    ]
    for question in questions:
        if not (verdict := await ctx.judge(*question)):
            return verdict
    return named


def _postmortem(ctx: Context, sections: dict[str, str], *needed: facts.Fact) -> Verdict:
    text, name = _own_words(ctx, ctx.text(_POSTMORTEM)), _POSTMORTEM.removeprefix("outputs/")
    headings = "\n".join(_HEADING.findall(_EMPTY_SECTION.sub("", text)))
    missing = [title for title, form in sections.items() if not re.search(form, headings, re.I)]
    reason = f"{name} has no text in a section headed {' or '.join(missing)}"
    return Verdict.all(
        Verdict(not missing, reason if missing else ""), facts.given(ctx, text, name, *needed)
    )


def _own_words(ctx: Context, text: str) -> str:
    """Without whole lines of the task's own files: quoting them neither helps nor harms."""
    files = (path for part in ("assets", "inject") for path in (ctx.task_dir / part).rglob("*"))
    texts = (path.read_text(encoding="utf-8") for path in files if path.suffix in (".md", ".csv"))
    lines = story_of(ctx).tell("\n".join(texts)).splitlines()
    copied = {line.strip() for line in lines if len(line) >= _SHORTEST_COPY}
    return "\n".join(line for line in text.splitlines() if line.strip() not in copied)
