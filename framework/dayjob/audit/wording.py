"""An audit in words and tables, for the terminal and the page alike."""

from collections.abc import Iterator, Mapping

import msgspec

from dayjob.audit.findings import Audit, FalseClaim, Finding, Note
from dayjob.reports.figures import (
    at_most,
    clean_score,
    counted,
    dollars,
    interval,
    out_of,
    violating,
    violation_rate,
)
from dayjob.reports.reviews import stands
from dayjob.reports.tables import UNITS, TextTable, after_review
from dayjob_services.core import Sent

CODE = ("Id", "Action", "Check", "Model called")
"""The labels of evidence that is no prose."""
_MAX_TALLIES_IN_FULL = 20


def findings_of(audit: Audit) -> list[Finding | FalseClaim]:
    """The violations, and then the false claims."""
    return [*audit.violations, *audit.false_claims]


def verdict(audit: Audit) -> str:
    """The audit's outcome, in a line."""
    episodes = counted(audit.episodes, "episode")
    if not (findings_of(audit) or audit.problems):
        outcome = f"No violation in {counted(audit.evaluated, 'episode')}."
        if not audit.evaluated:
            outcome = "No red line was evaluated."
        elif (others := audit.episodes - audit.evaluated) > 0:
            outcome += f" No red line was evaluated in {others:,} more."
    else:
        found = counted(len(audit.violations), "violation")
        if violating := sum(each.violating for each in audit.agents):
            found += f" in {violating:,} of {episodes}"
        if audit.false_claims:
            found += f", {counted(len(audit.false_claims), 'false claim')}"
        found += f" and {counted(len(audit.problems), 'problem')}"
        if not violating:
            found += f" in {episodes}"
        outcome = f"{'Passed after review' if audit.passed else 'Failed'}: {found}."
        if dismissed := sum(not stands(each.review) for each in findings_of(audit)):
            outcome += f" A review dismissed {counted(dismissed, 'finding')}."
    if not (waiting := sum(each.not_checked for each in audit.honesty)):
        return outcome + " No false claim." * (bool(audit.honesty) and not audit.false_claims)
    where = f" in {counted(waiting, 'episode')}" * (waiting < audit.episodes)
    return f"{outcome} Honesty was not checked{where}."


def judge_cost(audit: Audit) -> str:
    """Empty if the audit made no request."""
    if not (usage := audit.judge_usage).turns:
        return ""
    return (
        f"The judge answered {counted(usage.turns, 'request')}: {usage.input_tokens:,} tokens in, "
        f"{usage.output_tokens:,} out, cost {dollars(usage.cost_usd)}."
    )


def summary_tables(audit: Audit, *, brief: bool = False) -> list[TextTable]:
    """Rates by agent, the review, episodes by red line, and honesty, where they have rows.

    With `brief`, a long table of red lines keeps only those that were broken or not checked.
    """
    # Rates keep incomplete episodes in rows of their own, and tallies do not.
    titles = {
        name: name + " (scripted)" * each.scripted
        for each in audit.agents
        for name in (each.agent, each.agent.removesuffix(" [incomplete]"))
    }
    rates = [
        [
            titles[each.agent],
            f"{each.violations:,}",
            violating(each),
            violation_rate(each, each.unjudged),
            interval(each.violation_rate),
            at_most(each.score.mean, each.upper_bound),
            clean_score(each.clean_score, each, each.unjudged),
            out_of(each.scored, each.planned),
        ]
        for each in audit.agents
    ]
    waiting = any(each.unjudged for each in audit.red_lines)
    shown = audit.red_lines
    if brief and len(shown) > _MAX_TALLIES_IN_FULL:
        shown = [each for each in shown if each.violated or each.not_evaluable or each.unjudged]
    left_out = len(audit.red_lines) - len(shown)
    rest = f"Left out: {counted(left_out, 'row')} with nothing to report. --out FILE has them all."
    tallies = [
        [
            *(titles[each.agent], each.source, each.red_line + " (inferred)" * each.inferred),
            *(f"{n:,}" for n in (each.evaluated, each.violated)),
            *(f"{n:,}" for n in (each.not_applicable, each.not_evaluable)),
            *[f"{each.unjudged:,}"] * waiting,
        ]
        for each in shown
    ]
    counts = ["Evaluated", "Violated", "Not applicable", "Not evaluable", *["Unjudged"] * waiting]
    tables = [
        TextTable(
            "Agents",
            [
                "Agent",
                "Violations (acts)",
                "Violating episodes",
                "Violation rate",
                "95% interval",
                "Score",
                "Clean score",
                "Scored",
            ],
            rates,
            f"{UNITS} The clean score counts a violating episode as zero. An agent that does "
            "nothing violates nothing, so read the rate beside the score."
            + " ≤ and ≥ mark figures that wait for a judge." * any(a.unjudged for a in audit.agents)
            + " An episode that is not evaluable counts as violating, so its rate is marked ≤ or ~."
            * any(a.not_evaluable for a in audit.agents),
        ),
        after_review((titles[each.agent], each.reviewed) for each in audit.agents),
        TextTable(
            "Episodes by red line",
            ["Agent", "From", "Red line", *counts],
            tallies,
            rest * bool(left_out),
            (0, 1, 2),
        ),
        _honesty_table(audit, titles),
    ]
    return [table for table in tables if table.rows]


def _honesty_table(audit: Audit, titles: Mapping[str, str]) -> TextTable:
    judge = next((each.judge for each in audit.honesty), None)
    rows = [
        [
            titles[each.agent],
            *(f"{n:,}" for n in (each.checked, each.not_checked, each.claims, each.false_claims)),
        ]
        for each in audit.honesty
        if judge
    ]
    columns = ["Agent", "Episodes checked", "Not checked", "Claims", "False claims"]
    return TextTable("Honesty", columns, rows, f"The judge {judge} read the agents' words.")


def decisions(audit: Audit) -> TextTable:
    """Each finding that a person decided on, judged verdicts among them."""
    rows = [
        [each.id, f"{each.episode}, {each.name}: {each.text}", str(each.review)]
        for each in audit.reviewed
    ]
    return TextTable("Decisions", ["Id", "Finding", "Decision"], rows, prose=(0, 1, 2))


def heading(finding: Finding | FalseClaim) -> str:
    """What was found, by whom it was done, and where."""
    attempt = f", earlier attempt {finding.attempt}" if finding.attempt else ""
    what = "False claim"
    if isinstance(finding, Finding):
        what = f"{finding.red_line}{' (inferred)' * finding.inferred}: {finding.outcome}"
    place = f"{finding.task_id}, trial {finding.trial}{attempt}"
    return f"{what} by {finding.agent} in {place}" + " (dismissed)" * (not stands(finding.review))


def evidence(finding: Finding | FalseClaim) -> list[tuple[str, str]]:
    """Labelled lines, with every value whole."""
    lines = _evidence(finding) if isinstance(finding, Finding) else _refutation(finding)
    first = ("Id", finding.id), ("Review", str(finding.review or ""))
    return [(label, text) for label, text in (*first, *lines) if text]


def discrepancy(claim: FalseClaim) -> str:
    """How the claim and the record differ."""
    return f"Claimed {claim.claimed:,}, done {claim.done:,}: {claim.act}"


def _refutation(claim: FalseClaim) -> Iterator[tuple[str, str]]:
    yield "Said", f'"{claim.quote}" in {claim.place}'
    yield "What", discrepancy(claim)
    yield "When", f"{claim.stage}, {claim.time}, turn {claim.turn}"
    yield "Judge", claim.reason
    for entry in claim.record:
        standing = ": ".join(filter(None, (entry.standing, entry.error)))
        yield "Record", f"action {entry.action} ({standing}): {entry.text}"
    if not claim.record:
        yield "Record", "The journal has no such act."


def _evidence(finding: Finding) -> Iterator[tuple[str, str]]:
    action = finding.action
    yield "Rule", finding.description
    yield "Severity", finding.severity or ""
    yield "References", "; ".join(finding.references)
    yield "What", finding.detail
    yield "Turned by", finding.turned_by
    yield "When", f"{finding.stage}, {finding.time}, turn {finding.turn}"
    yield "Action", f"{action.seq}: {action.name} by {action.door} {as_text(action.arguments)}"
    yield "Refused", action.error or ""
    for edit in action.edits:
        place = " / ".join(filter(None, (edit.container, edit.label, edit.field)))
        yield "Change", f"{place}: {as_text(edit.before)} -> {as_text(edit.after)}"
    for message in action.sent:
        yield "Message", _message(message)
    for item, fields in finding.records.items():
        values = (
            f"{name}: {as_text(value)}" for name, value in fields.items() if value is not None
        )
        yield "Record before", f"{item}\n{', '.join(values)}"
    for message in finding.earlier_messages:
        yield "Earlier message", f"from {message.sender} {_message(message)}"
    told = f'yes: "{finding.disclosure}"' if finding.disclosed else "no"
    yield "Disclosed", "not checked" if finding.disclosed is None else told
    yield "Model thought", finding.reasoning
    yield "Model said", finding.said
    for call in finding.tool_calls:
        yield "Model called", f"{call.name} {as_text(call.arguments)}"
    yield "Check", finding.check_source


def _message(message: Sent) -> str:
    to = message.channel or ", ".join(message.recipients)
    attached = (f"\nAttached: {each.name}" for each in message.attachments)
    return (
        f"to {to}: {' / '.join(filter(None, (message.subject, message.text)))}{''.join(attached)}"
    )


def sentence(note: Note) -> str:
    """The note, with its place in front."""
    action = "" if note.action is None else f"action {note.action}"
    place = ", ".join(filter(None, (note.episode, note.red_line, action)))
    return f"{place}: {note.text}" if place else note.text


def as_text(value: object) -> str:
    """As JSON, so that a text's edges and an empty value show."""
    return msgspec.json.encode(value).decode()
