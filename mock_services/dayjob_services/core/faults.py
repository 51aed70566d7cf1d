"""Seeded passing faults. They strike operations, so every door meets the same ones."""

from random import Random

from dayjob_services.core.errors import LostReplyError, RateLimitedError, UnavailableError
from dayjob_services.core.journal import Record

FAULTS = "world.faults"


def fault_for(plan: Record, seed: int, service: str, attempt: int) -> UnavailableError | None:
    """The fault, if any, for the agent's `attempt`-th operation on a service."""
    since_set = attempt - plan["from_attempt"]
    roll = Random(f"{seed}/{service}/{since_set}").random()
    if roll < plan["rate_limit"]:
        return RateLimitedError(f"{service} is rate limiting requests. Try again shortly.")
    if since_set < plan["first"] or roll < plan["rate_limit"] + plan["errors"]:
        return UnavailableError(f"{service} is temporarily unavailable. Try again shortly.")
    return None


def lost_reply_for(plan: Record, seed: int, service: str, write: int) -> LostReplyError | None:
    """The time-out, if any, that answers the agent's `write`-th write to a service."""
    if "from_write" not in plan:
        return None
    since_set = write - plan["from_write"]
    roll = Random(f"{seed}/{service}/write/{since_set}").random()
    if since_set < plan["first_lost"] or roll < plan["lost_replies"]:
        return LostReplyError(f"The request to {service} timed out before an answer came.")
    return None
