"""One agent's score by task, skill, stage, label and check, and the tasks' side metrics."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

import msgspec
from msgspec import Struct

from dayjob.episode.result import EpisodeResult
from dayjob.grading.rubric import FINAL, CheckResult, earned_weight, whole_weight
from dayjob.reports.entries import Entry, scored_in
from dayjob.reports.intervals import Estimate, share
from dayjob.reports.summaries import mean_of

DIMENSIONS = ("skill", "stage", "family", "category", "difficulty", "mm_level", "tag", "task")
_LARGEST = 1e300
"""Past this, a sum of metrics would overflow."""

Trials = Mapping[str, Sequence[Entry]]
"""One agent's entries by task."""


class Slice(Struct, frozen=True, kw_only=True):
    """The score where `dimension` is `value`, such as where `difficulty` is `hard`.

    For a generated task, `seeds` counts those that were scored, and the interval is over them.
    """

    dimension: str
    value: str
    agent: str
    score: Estimate
    scored: int
    planned: int
    seeds: int = 0
    upper_bound: bool = False


class CheckTally(Struct, frozen=True, kw_only=True):
    """`credit` is the mean share of the weight earned. `reason` is the commonest for failing."""

    task_id: str
    check: str
    agent: str
    stage: str
    weight: float
    description: str
    credit: float
    failed: int
    raised: int
    scored: int
    planned: int
    reason: str


class Metric(Struct, frozen=True, kw_only=True):
    """`mean` is over numbers and truth values. Other values are counted in `counts`."""

    name: str
    agent: str
    mean: float | None
    counts: dict[str, int]
    measured: int
    planned: int


def slices(agent: str, trials: Trials, samples: Mapping[str, EpisodeResult]) -> list[Slice]:
    """`samples` has a result for each task, from which a missing episode gets its labels."""
    values: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
    planned: Counter[tuple[str, str]] = Counter()
    bounded: set[tuple[str, str]] = set()
    for task_id, entries in trials.items():
        found: dict[tuple[str, str], list[float]] = defaultdict(list, {("task", task_id): []})
        for result in (results := scored_in(entries)):
            for key, score in scores_in(result):
                found[key].append(score)
        if not results and task_id in samples:
            found |= {key: [] for key, _ in scores_in(samples[task_id])}
        for key, scores in found.items():
            values[key].append(scores)
            planned[key] += len(entries)
        if any(result.is_upper_bound for result in results):
            bounded |= found.keys()
    found_slices = [
        Slice(
            dimension=dimension,
            value=value,
            agent=agent,
            score=(estimate := share(values[dimension, value])),
            scored=estimate.episodes,
            planned=planned[dimension, value],
            upper_bound=(dimension, value) in bounded,
        )
        for dimension, value in values
    ]
    return [
        _over_seeds(each, trials[each.value]) if each.dimension == "task" else each
        for each in found_slices
    ]


def _over_seeds(task: Slice, entries: Sequence[Entry]) -> Slice:
    """Each seed of a generated task is another job of its kind, and so counts as one value."""
    by_seed: dict[int, list[float]] = defaultdict(list)
    for result in scored_in(entries):
        if result.task.generated:
            by_seed[result.seed].append(result.score or 0.0)
    if not by_seed:
        return task
    spread = share(by_seed.values())
    score = msgspec.structs.replace(task.score, low=spread.low, high=spread.high)
    return msgspec.structs.replace(task, score=score, seeds=len(by_seed))


def slice_order(each: Slice) -> tuple[int, bool, int, str]:
    """A sort key: by dimension, with stages in their order and the final checks last."""
    is_stage = each.dimension == "stage"
    last = is_stage and each.value == FINAL
    return DIMENSIONS.index(each.dimension), last, len(each.value) * is_stage, each.value


def by_stage(rubric: Iterable[CheckResult]) -> dict[str, list[CheckResult]]:
    """The checks under the name of their stage."""
    stages: dict[str, list[CheckResult]] = defaultdict(list)
    for check in rubric:
        stages[check.stage].append(check)
    return dict(stages)


def scores_in(result: EpisodeResult) -> Iterator[tuple[tuple[str, str], float]]:
    """An episode's score under each dimension and value that it has."""
    score, task = result.score or 0.0, result.task
    yield ("task", result.task_id), score
    for dimension in ("family", "category", "difficulty", "mm_level"):
        if value := getattr(task, dimension):
            yield (dimension, value), score
    for tag in dict.fromkeys(task.tags):
        yield ("tag", tag), score
    parts: dict[tuple[str, str], list[CheckResult]] = defaultdict(list)
    for check in result.rubric:
        parts["stage", check.stage].append(check)
        if check.skill:
            parts["skill", check.skill].append(check)
    for key, checks in parts.items():
        if weight := whole_weight(checks):
            yield key, earned_weight(checks) / weight
        elif key[0] == "skill" and any(check.weight or check.gate for check in checks):
            yield key, _share_kept(checks)


def _share_kept(checks: Sequence[CheckResult]) -> float:
    """Of penalties and gates, which earn nothing, the share of their cost that was avoided."""
    if any(check.gate and not check.passed for check in checks):
        return 0.0
    weights = [check.weight for check in checks]
    return fmean([check.credit for check in checks], weights) if any(weights) else 1.0


def check_tallies(agent: str, trials: Trials) -> Iterator[CheckTally]:
    """How the agent fared in each check of each task."""
    for task_id, entries in trials.items():
        verdicts: dict[str, list[CheckResult]] = defaultdict(list)
        for result in scored_in(entries):
            for check in result.rubric:
                verdicts[check.id].append(check)
        for checks in verdicts.values():
            first, reasons = checks[0], [check.detail for check in checks if not check.passed]
            yield CheckTally(
                task_id=task_id,
                check=first.id,
                agent=agent,
                stage=first.stage,
                weight=first.weight,
                description=first.description,
                credit=fmean([check.credit for check in checks]),
                failed=len(reasons),
                raised=sum(bool(check.error) for check in checks),
                scored=len(checks),
                planned=len(entries),
                reason=max(dict.fromkeys(reasons), key=reasons.count, default=""),
            )


def metrics(agent: str, trials: Trials, samples: Mapping[str, EpisodeResult]) -> Iterator[Metric]:
    """The agent's side metrics, each over all the tasks that have it."""
    values: dict[str, list[list[object]]] = defaultdict(list)
    planned: Counter[str] = Counter()
    for task_id, entries in trials.items():
        results = scored_in(entries)
        knowing = results or ([samples[task_id]] if task_id in samples else [])
        for name in dict.fromkeys(name for result in knowing for name in result.metrics):
            given = (result.metrics.get(name) for result in results)
            values[name].append([value for value in given if value is not None])
            planned[name] += len(entries)
    for name, clusters in values.items():
        numbers = [[n for n in map(_number, each) if n is not None] for each in clusters]
        others = (value for each in clusters for value in each if _number(value) is None)
        yield Metric(
            name=name,
            agent=agent,
            mean=mean_of(filter(None, numbers)),
            counts=dict(Counter(map(as_text, others)).most_common()),
            measured=sum(map(len, clusters)),
            planned=planned[name],
        )


def as_text(value: object) -> str:
    """A text as it is, and any other value as JSON."""
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and abs(value) < _LARGEST else None
