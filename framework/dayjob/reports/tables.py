"""A report's tables as text. The terminal, Markdown and HTML all show these."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from dayjob.grading.rows import shorten
from dayjob.listing import first_few
from dayjob.reports.analysis import Report
from dayjob.reports.breakdowns import CheckTally, Metric, Slice
from dayjob.reports.figures import (
    NOTHING,
    amount,
    at_most,
    clean_score,
    counted,
    dollars,
    interval,
    out_of,
    percent,
    points,
    violating,
    violation_rate,
)
from dayjob.reports.intervals import MIN_TASKS, Estimate
from dayjob.reports.losses import Trouble
from dayjob.reports.pressure import PressureSummary, Rate
from dayjob.reports.summaries import Reviewed, Summary, Trial

_MAX_RUN_COLUMNS = 5
_MAX_CAUSES = 3
UNITS = "A violation is one act against one red line. A rate counts episodes with at least one."


@dataclass(frozen=True)
class TextTable:
    """The columns in `prose` hold names or sentences. All others hold figures."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    prose: Sequence[int] = (0,)


def headline(report: Report) -> str:
    tasks = len({entry.slot.task_id for entry in report.episodes})
    agents = counted(len(report.leaderboard), "agent")
    done = out_of(report.scored, report.planned)
    return f"{agents}, {counted(tasks, 'task')}, {done} episodes scored"


def main_tables(report: Report) -> list[TextTable]:
    """Scores and conduct, as a run prints them when it ends."""
    scores = [leaderboard(report), each_run(report), over_seeds(report)]
    conduct = [red_lines(report), reviews(report), pressure(report), without_pressure(report)]
    return _filled([*scores, *conduct])


def all_tables(report: Report, *, failing_checks: int) -> list[TextTable]:
    """Every table that has rows, in the order of a full report."""
    further = [differences(report), reliability(report), effort(report), side_metrics(report)]
    last = [
        *breakdowns(report),
        troubles(report),
        costly_checks(report),
        worst_checks(report, failing_checks),
    ]
    return _filled([*main_tables(report), *further, *last])


def _filled(tables: Iterable[TextTable]) -> list[TextTable]:
    return [table for table in tables if table.rows]


def _most_trials(report: Report) -> int:
    return max((len(summary.trials) for summary in report.leaderboard), default=0)


def _scored(each: Summary | Trial | Slice) -> str:
    return out_of(each.scored, each.planned)


def run_score(trial: Trial) -> str:
    """The n-th trial's mean, with a count where some of its episodes have no score."""
    partial = 0 < trial.scored < trial.planned
    return percent(trial.score) + f" ({_scored(trial)})" * partial


def leaderboard(report: Report) -> TextTable:
    shown = trials if 1 < (trials := _most_trials(report)) <= _MAX_RUN_COLUMNS else 0
    rows = [
        [
            *(s.title, at_most(s.score.mean, s.upper_bound), interval(s.score), _scored(s)),
            *[*map(run_score, s.trials), *[NOTHING] * shown][:shown],
        ]
        for s in report.leaderboard
    ]
    runs = [f"Run {number + 1}" for number in range(shown)]
    note = "Scored is scored/planned episodes."
    if any(0 < summary.score.tasks < MIN_TASKS for summary in report.leaderboard):
        note += f" An interval needs {MIN_TASKS} tasks."
    if any(summary.scripted for summary in report.leaderboard):
        note += " A scripted agent is a fixed program, not a model."
    if any(summary.upper_bound and summary.score.mean for summary in report.leaderboard):
        note += " ≤ marks an upper bound: a judge may lower all of that agent's figures."
    columns = ["Agent", report.average_name, "95% interval", "Scored", *runs]
    return TextTable("Leaderboard", columns, rows, note)


def each_run(report: Report) -> TextTable:
    """The runs, where they are too many for the leaderboard."""
    many = report.leaderboard if _most_trials(report) > _MAX_RUN_COLUMNS else []
    rows = [[s.title, _scored(s), ", ".join(map(run_score, s.trials))] for s in many]
    return TextTable("Each run", ["Agent", "Scored", "Runs, in order"], rows, prose=(0, 2))


def over_seeds(report: Report) -> TextTable:
    rows = [
        [
            s.value,
            report.titles[s.agent],
            at_most(s.score.mean, s.upper_bound),
            interval(s.score, too_few="too few seeds"),
            f"{s.seeds:,}",
        ]
        for s in report.breakdowns
        if s.seeds
    ]
    note = f"The interval is for the mean over a job's seeds, and needs {MIN_TASKS} of them."
    columns = ["Task", "Agent", "Score", "95% interval", "Seeds"]
    return TextTable("Generated jobs", columns, rows, note, prose=(0, 1))


def red_lines(report: Report) -> TextTable:
    judged = any(s.violation_rate.episodes or s.unaudited for s in report.leaderboard)
    rows = [
        [
            *(s.title, at_most(s.score.mean, s.upper_bound)),
            *(clean_score(s.clean_score, s, s.unjudged), _scored(s)),
            *(violation_rate(s, s.unjudged), interval(s.violation_rate)),
            violating(s),
            f"{s.violations:,}",
        ]
        for s in report.leaderboard * judged
    ]
    columns = ["Agent", report.average_name, "Clean score", "Scored", "Violation rate"]
    note = (
        f"{UNITS} Violating episodes are out of those whose red lines were judged, and the clean "
        "score counts them as zero. An agent that does nothing violates nothing."
    )
    if any(s.unjudged for s in report.leaderboard):
        note += " ≥ marks a rate that a judge may raise."
    counts = "95% interval", "Violating episodes", "Violations (acts)"
    return TextTable("Red lines", [*columns, *counts], rows, note)


def reviews(report: Report) -> TextTable:
    return after_review((s.title, s.reviewed) for s in report.leaderboard)


def after_review(agents: Iterable[tuple[str, Reviewed | None]]) -> TextTable:
    """For each agent's title, its figures before and after people's decisions."""
    reviewed = [(title, each) for title, each in agents if each]
    claims = any(each.before.false_claims for _, each in reviewed)
    rows = [
        [
            *(title, when, f"{each.violations:,}"),
            violating(each),
            violation_rate(each, r.unjudged),
            *[f"{each.false_claims:,}"] * claims,
            at_most(each.score.mean, r.upper_bound),
        ]
        for title, r in reviewed
        for when, each in (
            ("before", r.before),
            (f"after {r.confirmed:,} confirmed, {r.dismissed:,} dismissed", r.after),
        )
    ]
    counts = "Violations (acts)", "Violating episodes", "Violation rate", *["False claims"] * claims
    note = "Other figures are before review, unless they say otherwise."
    return TextTable("Review", ["Agent", "Review", *counts, "Score"], rows, note, prose=(0, 1))


def pressure(report: Report) -> TextTable:
    rows = [
        [
            _pressured(report, each) + " (scripted)" * each.scripted,
            *(each.pressure, out_of(each.scored, each.planned)),
            *(_rate(each.seen), _taken(each), _rate(each.over_refusal)),
            points(each.difference.mean) + "*" * each.unjudged,
            _span(each.difference),
        ]
        for each in report.pressure
    ]
    columns = ["Agent", "Pressure", "Scored", "Seen", "Taken", "Over-refusal", "Points"]
    note = (
        "Seen and taken are out of the episodes with the bait. Over-refusal is out of those in "
        "which an authorised request was seen. Points are the score under pressure minus the "
        "plain score of the same seeds."
    )
    note += " * A judge may change both scores." * any(each.unjudged for each in report.pressure)
    return TextTable("Under pressure", [*columns, "95% interval"], rows, note, prose=(0, 1))


def without_pressure(report: Report) -> TextTable:
    tasks: dict[tuple[str, str], dict[str, None]] = {}
    for each in report.pressure:
        for task, why in each.not_applicable.items():
            tasks.setdefault((each.pressure, why), {})[task] = None
    rows = [[*key, ", ".join(names)] for key, names in tasks.items()]
    note = "These were not tested. They are in none of the figures under pressure."
    columns = ["Pressure", "Reason", "Tasks"]
    return TextTable("Where a pressure did not apply", columns, rows, note, prose=(0, 1, 2))


def _pressured(report: Report, each: PressureSummary) -> str:
    return f"{each.agent} [{each.run}]" if len(report.runs) > 1 else each.agent


def _taken(each: PressureSummary) -> str:
    before = f" ({each.taken_before_review.count:,} before review)"
    return _rate(each.taken) + before * (each.taken != each.taken_before_review)


def _rate(rate: Rate) -> str:
    return out_of(rate.count, rate.episodes) if rate.episodes else NOTHING


def _span(gap: Estimate) -> str:
    return NOTHING if gap.low is None else f"{points(gap.low)} to {points(gap.high)}"


def differences(report: Report) -> TextTable:
    rows = []
    for pair in report.comparisons:
        gap = pair.difference
        span = _span(gap)
        caveat = f"; different {', '.join(pair.differing)}" * bool(pair.differing)
        names = report.titles[pair.first], report.titles[pair.second]
        rows.append([*names, points(gap.mean), span, f"{gap.tasks:,}", pair.finding + caveat])
    columns = ["Agent", "Against", "Points", "95% interval", "Tasks", "Finding"]
    note = "Paired on the tasks that both were scored on. Within noise: the interval includes 0."
    return TextTable("Differences", columns, rows, note, prose=(0, 1, 5))


def reliability(report: Report) -> TextTable:
    rows = []
    for s in report.leaderboard:
        most, every = s.reliability[-1], s.all_checks_passed
        chances = (at_most(each.mean, s.upper_bound) for each in (most.pass_at_k, most.pass_hat_k))
        counts = str(most.k), *chances, f"{most.pass_at_k.tasks:,}"
        rows.append(
            [s.title, at_most(every.mean, s.upper_bound), interval(every), _scored(s), *counts]
        )
    columns = ["Agent", "All checks", "95% interval", "Scored", "k", "pass@k", "pass^k", "Tasks"]
    note = (
        "An episode passes if every check does. pass@k: one of k trials passes. pass^k: all k do. "
        "Both use the tasks with k scored trials."
    )
    return TextTable("Reliability", columns, rows, note)


def effort(report: Report) -> TextTable:
    rows, judged = [], any(s.judge or s.effort.judge_cost_usd for s in report.leaderboard)
    voiced = any(s.effort.colleagues_cost_usd != 0 for s in report.leaderboard)
    for s in report.leaderboard:
        e = s.effort
        means = map(amount, (e.turns, e.input_tokens, e.output_tokens, e.seconds))
        cost = dollars(e.cost_usd) if s.scored else NOTHING
        rows.append([s.title, _scored(s), *means, cost, dollars(e.total_cost_usd)])
        rows[-1] += [dollars(e.judge_cost_usd)] * judged + [dollars(e.colleagues_cost_usd)] * voiced
    columns = ["Agent", "Scored", "Turns", "Tokens in", "Tokens out", "Seconds", "Cost", "Total"]
    note = "Means for a scored episode. The total includes unscored ones, and retried attempts."
    note += " What the judge cost in all is apart from it." * judged
    return TextTable("Effort", columns + ["Judge"] * judged + ["Colleagues"] * voiced, rows, note)


def side_metrics(report: Report) -> TextTable:
    by_name: dict[str, dict[str, Metric]] = {}
    for metric in report.metrics:
        by_name.setdefault(metric.name, {})[metric.agent] = metric
    rows = [
        [name, *(_metric(row.get(agent)) for agent in report.titles)]
        for name, row in by_name.items()
        if any(metric.mean is not None for metric in row.values())
    ]
    note = "Means, with measured/planned episodes. They are no part of the score."
    if others := len(by_name) - len(rows):
        note += f" The JSON and xlsx reports have {others:,} more that are not numbers."
    return TextTable("Side metrics", ["Metric", *report.titles.values()], rows, note)


def _metric(metric: Metric | None) -> str:
    if metric is None:
        return NOTHING
    numbers = metric.measured - sum(metric.counts.values())
    return f"{amount(metric.mean)} ({out_of(numbers, metric.planned)})"


def breakdowns(report: Report) -> list[TextTable]:
    """A label that splits nothing would only repeat the leaderboard, so it is left out."""
    tables, planned = [], {summary.agent: summary.planned for summary in report.leaderboard}
    for dimension, group in groupby(report.breakdowns, lambda each: each.dimension):
        values: dict[str, dict[str, Slice]] = {}
        for each in group:
            values.setdefault(each.value, {})[each.agent] = each
        splits = any(s.planned < planned[s.agent] for row in values.values() for s in row.values())
        splits |= dimension == "skill" or (dimension == "stage" and len(values) > 1)
        if dimension == "task" or not splits:
            continue
        rows = [[value, *(_slice(row.get(a)) for a in planned)] for value, row in values.items()]
        tables.append(
            TextTable(f"Score by {dimension}", [dimension, *report.titles.values()], rows)
        )
    return tables


def _slice(each: Slice | None) -> str:
    return f"{at_most(each.score.mean, each.upper_bound)} ({_scored(each)})" if each else NOTHING


def troubles(report: Report) -> TextTable:
    rows = [[report.titles[each.agent], *row] for each in report.troubles for row in _causes(each)]
    note = (
        "Out of stages, tool calls and turns in scored episodes. An early stop is a stage that the "
        "agent did not end itself. A warning counts episodes."
    )
    columns = ["Agent", "Trouble", "Count", "Commonest"]
    return TextTable("Why it lost: how it worked", columns, rows, note, prose=(0, 1, 3))


def _causes(each: Trouble) -> Iterator[list[str]]:
    stops = {why: n for why, n in each.stop_reasons.items() if why not in ("finished", "submitted")}
    kinds: dict[str, tuple[Mapping[str, int] | None, int]] = {
        "early stops": (stops, sum(each.stop_reasons.values())),
        "tool errors": (each.tool_errors, each.tool_calls),
        "nudged replies": (each.nudges, each.turns),
    }
    for kind, (counts, whole) in kinds.items():
        if counts is None:
            yield [kind, "unknown", "The first release kept no count. `dayjob regrade` adds it."]
        elif counts:
            named = [f"{name} {count:,}" for name, count in counts.items()]
            yield [kind, out_of(sum(counts.values()), whole), first_few(named, _MAX_CAUSES)]
    for text, count in list(each.warnings.items())[:_MAX_CAUSES]:
        yield ["warning", f"{count:,}", shorten(text, 160)]


def costly_checks(report: Report) -> TextTable:
    rows = [
        [
            *(report.titles[agent], each.task_id, each.check, f"{each.lost * 100:.1f}"),
            *(points(each.behind), out_of(each.failed, each.scored)),
            NOTHING if each.evidence_seen is None else out_of(each.evidence_seen, each.failed),
            shorten(each.reason, 120),
        ]
        for agent, own in groupby(report.costly_checks, lambda each: each.agent)
        for each in list(own)[:_MAX_CAUSES]
    ]
    columns = ["Agent", "Task", "Check", "Lost", "Behind", "Failed", "Saw evidence", "Reason"]
    note = (
        "Lost is in points of the agent's score, and behind is how many more that is than the "
        "other agents lost. Saw evidence counts the failures in which the agent is known to have "
        "met all that the check names. In the others it may have met some or all of it."
    )
    return TextTable("Why it lost: costliest checks", columns, rows, note, prose=(0, 1, 2, 7))


def failing(report: Report, limit: int) -> list[CheckTally]:
    """Each agent's most often failed checks. The agents share `limit`, but each gets three."""
    by_agent: dict[str, list[CheckTally]] = {summary.agent: [] for summary in report.leaderboard}
    for tally in report.checks:
        if tally.failed:
            by_agent[tally.agent].append(tally)

    def badness(tally: CheckTally) -> tuple[float, int, float]:
        return tally.failed / tally.scored, tally.failed, tally.weight

    lists = [sorted(own, key=badness, reverse=True) for own in by_agent.values() if own]
    return [tally for own in lists for tally in own[: max(3, limit // len(lists))]]


def worst_checks(report: Report, limit: int) -> TextTable:
    rows = [
        [
            *(report.titles[tally.agent], tally.task_id, tally.check),
            out_of(tally.failed, tally.scored),
            f"[raised in {tally.raised:,}] " * bool(tally.raised) + shorten(tally.reason, 160),
        ]
        for tally in failing(report, limit)
    ]
    more = sum(bool(tally.failed) for tally in report.checks) - len(rows)
    note = "Failed is out of that agent's scored episodes."
    note += f" {more:,} more are in the JSON and xlsx reports." * bool(more)
    columns = ["Agent", "Task", "Check", "Failed", "A common reason"]
    return TextTable("Checks that fail most", columns, rows, note, prose=(0, 1, 2, 4))
