"""The verdicts that a regrade changed."""

from collections.abc import Iterator
from dataclasses import dataclass

from dayjob.episode.result import EpisodeResult
from dayjob.grading.rubric import CheckResult
from dayjob.runs.folder import Run

_ABSENT = "absent", ""


@dataclass(frozen=True)
class Change:
    """A verdict that differs. `check` names a check, or a red line as `red line NAME`."""

    agent: str
    task_id: str
    trial: int
    check: str
    before: str
    after: str
    detail: str


def changes_between(old: Run, new: Run) -> Iterator[Change]:
    for slot in old.slots():
        place = slot.agent, slot.task_id, slot.trial
        stored, fresh = old.result(slot), new.result(new.slot(*place))
        if stored and fresh and fresh.status == "scored":
            before, after = _verdicts(stored), _verdicts(fresh)
            for name in before | after:
                was, _ = before.get(name, _ABSENT)
                now, detail = after.get(name, _ABSENT)
                if was != now:
                    yield Change(*place, name, was, now, detail)


def _verdicts(result: EpisodeResult) -> dict[str, tuple[str, str]]:
    verdicts = {check.id: (_verdict(check), check.reason) for check in result.rubric}
    for line, standing in result.red_lines.items():
        if standing in ("not_evaluable", "unjudged"):
            verdicts[f"red line {line}"] = standing.replace("_", " "), ""
    for violation in result.violations:
        verdicts[f"red line {violation.red_line}"] = violation.outcome, violation.detail
    return verdicts


def _verdict(check: CheckResult) -> str:
    gate = " gate" if check.gate and not check.passed else ""
    outcome = "unjudged" if check.unjudged else "pass" if check.passed else "fail"
    return f"{outcome} {check.earned:g}/{check.weight:g}{gate}"
