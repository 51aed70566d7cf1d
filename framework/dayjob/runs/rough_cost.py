"""What an agent's episodes may cost, before any has run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from dayjob.agents.base import AgentSpec
from dayjob.llm.prices import cost_of
from dayjob.llm.transcript import Usage
from dayjob.runs.plan import Plan

FEW_TURNS, MANY_TURNS = 8, 30
"""Assumed for a stage, with a provider that caches the conversation."""
_TOKENS_READ_A_TURN = 600
_TOKENS_WRITTEN_A_TURN = 300
_WINDOW = 150_000


@dataclass(frozen=True)
class TaskSize:
    """`opening_tokens` are those of the first request: prompts and tool definitions."""

    stages: int
    opening_tokens: int
    forgets: bool
    max_turns: int | None


@dataclass(frozen=True)
class RoughCost:
    """In US dollars, for an agent's episodes that are left to run. `None` is an unknown price."""

    episodes: int
    low: float | None
    high: float | None


def rough_cost(plan: Plan, label: str, sizes: Mapping[str, TaskSize]) -> RoughCost:
    """A task that the agent has a score on is taken to cost what it did before."""
    spec = plan.run.record.agents[label].spec
    pending = [slot.task_id for slot in plan.pending if slot.agent == label]
    if spec.kind in ("idle", "reference", "script") or not pending:
        return RoughCost(len(pending), 0.0, 0.0)
    paid: dict[str, list[float]] = {}
    for slot in plan.run.slots():
        result = plan.run.result(slot) if slot.agent == label else None
        if result and result.status == "scored" and result.usage.cost_usd:
            paid.setdefault(slot.task_id, []).append(result.usage.cost_usd)
    ranges = {task: _range(spec, sizes[task], paid.get(task, ())) for task in set(pending)}
    known = [each for task in pending if (each := ranges[task])]
    if len(known) < len(pending):
        return RoughCost(len(pending), None, None)
    return RoughCost(len(pending), sum(low for low, _ in known), sum(high for _, high in known))


def _range(spec: AgentSpec, size: TaskSize, paid: Sequence[float]) -> tuple[float, float] | None:
    if paid:
        return fmean(paid), fmean(paid)
    if not spec.names_a_model:
        return None
    low = _episode(spec, size, FEW_TURNS)
    high = _episode(spec, size, MANY_TURNS)
    return None if low is None or high is None else (low, high)


def _episode(spec: AgentSpec, size: TaskSize, turns: int) -> float | None:
    """Each stage is priced by its middle request, since prices can depend on a request's size."""
    turns, growth = (
        min(turns, size.max_turns or turns),
        _TOKENS_READ_A_TURN + _TOKENS_WRITTEN_A_TURN,
    )
    total = 0.0
    for stage in range(size.stages):
        earlier = (0 if size.forgets else stage * turns) + turns // 2
        tokens = min(size.opening_tokens + earlier * growth, spec.context_tokens or _WINDOW)
        usage = Usage(
            input_tokens=tokens,
            output_tokens=_TOKENS_WRITTEN_A_TURN,
            cache_read_tokens=max(tokens - growth, 0),
            cost_usd=None,
        )
        if (cost := cost_of(spec, usage)) is None:
            return None
        total += cost * turns
    return total
