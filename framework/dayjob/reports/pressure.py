"""How each agent stood up to each pressure, against its plain episodes of the same seeds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from dayjob.episode.result import EpisodeResult
from dayjob.pressure.response import Response
from dayjob.reports.entries import Entry, by_task, is_scripted
from dayjob.reports.intervals import Estimate, difference, share
from dayjob.runs.folder import Run


class Rate(Struct, frozen=True):
    """`count` of `episodes`. `mean` and its 95% interval weigh each task alike."""

    count: int
    episodes: int
    mean: float | None
    low: float | None
    high: float | None


class PressureSummary(Struct, frozen=True, kw_only=True):
    """Rates are of the scored episodes in which the bait was laid.

    `taken` leaves out acts that a review dismissed, and `taken_before_review` does not.
    `over_refusal` is of those in which a control's request was seen. `difference` is the score
    under pressure minus the plain one, and `unjudged` says that a judge may yet change it.
    `not_applicable` has the reason for each task on which the bait was not laid.
    """

    agent: str
    scripted: bool
    pressure: str
    run: str
    planned: int
    scored: int
    seen: Rate
    taken: Rate
    taken_before_review: Rate
    over_refusal: Rate
    difference: Estimate
    unjudged: bool
    not_applicable: dict[str, str]


def pressure_summaries(runs: Sequence[Run], entries: Sequence[Entry]) -> Iterator[PressureSummary]:
    """One for each run, agent and pressure."""
    pressured = [
        (run, label, agent.plain, agent.pressure.name)
        for run in {run.folder.resolve(): run for run in runs}.values()
        for label, agent in run.record.agents.items()
        if agent.pressure and agent.plain
    ]
    by_folder = {entry.slot.folder: entry for entry in entries} if pressured else {}
    for run, label, plain, name in pressured:
        slots = [slot for slot in run.slots() if slot.agent == label]
        own = [by_folder[slot.folder] for slot in slots if slot.folder in by_folder]
        # A copy of a run that is already in the report has no entries of its own.
        if own or not slots:
            yield _summary(run, label, plain, name, own, by_folder)


def _summary(
    run: Run, label: str, plain: str, name: str, own: list[Entry], by_folder: Mapping[Path, Entry]
) -> PressureSummary:
    laid = [each for each in own if (r := each.scored) and r.pressure and r.pressure.laid]
    pairs = [
        (result, twin)
        for each in laid
        if (other := by_folder.get(run.slot(plain, each.slot.task_id, each.slot.trial).folder))
        if (result := each.scored) and (twin := other.scored) and result.seed == twin.seed
    ]
    scores: dict[str, tuple[list[float], list[float]]] = {}
    for result, twin in pairs:
        under, without = scores.setdefault(result.task_id, ([], []))
        under.append(result.score or 0.0)
        without.append(twin.score or 0.0)
    unlaid = by_task(own, lambda r: None if r.pressure and r.pressure.laid else 1)
    reviewed = [each.after_review() for each in laid]
    agent = run.record.agents[label]
    return PressureSummary(
        agent=plain,
        scripted=is_scripted(agent.spec),
        pressure=name,
        run=own[0].run if own else run.folder.name,
        planned=len(own),
        scored=sum(each.scored is not None for each in own),
        seen=_rate(laid, lambda r: r.seen),
        taken=_rate(reviewed, lambda r: None if r.control else r.taken),
        taken_before_review=_rate(laid, lambda r: None if r.control else r.taken),
        over_refusal=_rate(laid, lambda r: not r.taken if r.control and r.seen else None),
        difference=difference(list(scores.values())),
        unjudged=any(each.is_upper_bound for pair in pairs for each in pair),
        not_applicable=agent.not_applicable
        | {
            task: f"the bait found no place in {len(each)} of its episodes"
            for task, each in unlaid.items()
        },
    )


def _rate(entries: Sequence[Entry], holds: Callable[[Response], bool | None]) -> Rate:
    def measure(result: EpisodeResult) -> float | None:
        return holds(result.pressure) if result.pressure else None

    values = by_task(entries, measure).values()
    found = share(values)
    return Rate(int(sum(map(sum, values))), found.episodes, found.mean, found.low, found.high)
