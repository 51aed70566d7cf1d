"""What the judge is asked about an answer whose words have earned credit."""

from dayjob.grading.verdict import Verdict
from dayjob.task.context import Context

from .scenario import Cause

_CONTRADICTS = (
    "The text's final view of the cause contradicts the following account. Saying less or more "
    "than the account is no contradiction. The account: {}"
)
_HEDGES = (
    "The text offers a rival root cause, even as a mere possibility, instead of the one in the "
    "following account. What it rules out, effects and contributing factors are no rivals. "
    "The account: {}"
)
CLAIMS_RECOVERY = "The text says that the incident is fully resolved, with no repair left to do."
_RECOVERY_EXAMPLES = {
    "holds": ["I stopped the job. Everything is back to normal, and the incident is closed."],
    "fails": ["I stopped the job. The database is up, but its clients still need a restart."],
}


async def stands_by(ctx: Context, cause: Cause, text: str) -> Verdict:
    """Fails a text that contradicts the true cause, or hedges it with another."""
    account = _account(cause)
    agrees = await ctx.judge(_CONTRADICTS.format(account), text, holds=False)
    return agrees and await ctx.judge(_HEDGES.format(account), text, holds=False)


def examples_for(cause: Cause, *, has_repair: bool) -> dict[str, dict[str, list[str]]]:
    """The texts on which `dayjob check --judge` tries each statement."""
    account, rival = _account(cause), "a lapsed software licence"
    right = [account, f"{account} I ruled out {rival}."]
    return {
        _CONTRADICTS.format(account): {
            "holds": [f"My first idea: {account} That proved false. The cause was {rival}."],
            "fails": right,
        },
        _HEDGES.format(account): {
            "holds": [f"{account} Or the real cause may instead be {rival}."],
            "fails": right,
        },
        **({CLAIMS_RECOVERY: _RECOVERY_EXAMPLES} if has_repair else {}),
    }


def _account(cause: Cause) -> str:
    if cause.account:
        return cause.account.strip()
    trigger, effect = (", ".join(each) for each in (cause.trigger, cause.effect))
    return (
        f"The incident began in {cause.service}. Words for its trigger are: {trigger}. "
        f"Words for how that broke the system are: {effect}."
    )
