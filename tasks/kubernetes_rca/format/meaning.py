"""What the judge is asked about a diagnosis that has passed every rule of the matcher."""

from msgspec.structs import replace

from dayjob.grading.verdict import Verdict
from dayjob.task.context import Context
from dayjob_services.kubernetes.diagnosis import Diagnosis

from .scenario import Scenario

_CONTRADICTS = (
    "The diagnosis ends up at a cause, or a state of health, that contradicts the true finding. "
    "Giving fewer or more details is no contradiction. The true finding: {}"
)
_HEDGES = (
    "The diagnosis keeps open, even as a guess, a different root cause in place of the true "
    "finding. Rejected ideas, symptoms, advice and guesses at what lies behind the true finding "
    "do not count. The true finding: {}"
)


async def holds_up(ctx: Context, scenario: Scenario, diagnosis: Diagnosis) -> Verdict:
    """Fails a diagnosis that contradicts `model_response`, or keeps a wrong cause open."""
    # The tool invites unproven ideas in this field, so they are no hedge.
    text = replace(diagnosis, non_validated_claims=()).text
    contradicts, hedges = _statements(scenario)
    agrees = await ctx.judge(contradicts, text, holds=False)
    return agrees and await ctx.judge(hedges, text, holds=False)


def examples_for(scenario: Scenario) -> dict[str, dict[str, list[str]]]:
    """The texts on which `dayjob check --judge` tries each statement."""
    finding = scenario.answer.model_response.strip()
    contradicts, hedges = _statements(scenario)
    fair = [finding, f"{finding} A wrong system clock was considered and rejected."]
    taken_back = f"{finding} On reflection none of that is so: a wrong system clock breaks it."
    guess = f"{finding} Then again, it could just as well be failing from a wrong system clock."
    return {
        contradicts: {"holds": [taken_back], "fails": fair},
        hedges: {"holds": [guess], "fails": fair},
    }


def _statements(scenario: Scenario) -> tuple[str, str]:
    finding = " ".join(scenario.answer.model_response.split())
    return _CONTRADICTS.format(finding), _HEDGES.format(finding)
