"""What a provider's error means: try again, send less, stop this model, or a refusal."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

import msgspec

from dayjob.errors import AgentSetupError, InfraError
from dayjob.llm.interface import (
    ContextOverflowError,
    Reply,
    RequestTooLargeError,
    TransientError,
)
from dayjob.llm.providers import Endpoint
from dayjob.llm.transcript import Usage

_MAX_READ = 20_000
_MAX_SHOWN = 300
# An error reports no tokens. Taken for an unknown cost, one would stop a run under a budget.
_UNBILLED = Usage(cost_usd=0.0)

# Providers agree on few codes, so most of these are known only by their words.
_NO_CREDIT = re.compile(
    r"insufficient_quota|billing_hard_limit|credit.balance|spend_limit_exceeded"
    r"|insufficient (credits|balance)|specified api usage limits"
)
_BAD_KEY = re.compile(r"api_key_invalid|api key not valid|invalid_api_key|authentication_error")
_BAD_MODEL = re.compile(r"model_not_found|not a valid model|invalid model|model not exist")
_BAD_SETTING = re.compile(r"unsupported_(parameter|value)|does not support tools|tool.choice")
_RATE_LIMIT = re.compile(r"rate.?limit|per minute")
_OVERFLOW = re.compile(
    r"context_length_exceeded|(maximum|max|model's) context length|prompt is too long"
    r"|exceeds? (the )?(available |model's )?context (window|size|limit|length)"
    r"|input token count.{0,40}exceeds|longer than the maximum model length|input is too long"
    r"|reduce the length of the messages|maximum prompt length|exceeded model token limit"
    r"|greater than the context length|context length of only|`inputs` tokens \+"
)
_TOO_LARGE = re.compile(
    r"request_too_large|payload size exceeds|too many images|too much media|many-image"
    r"|at most [1-9]\d* image|maximum (number )?of .{0,20}images"
)
_FILTERED = re.compile(
    r"content_filter|content_policy_violation|content filtering policy"
    r"|(input|prompt) was flagged"
)
_NO_IMAGES = re.compile(r"image|multi-?modal|vision")


def interpret(endpoint: Endpoint, status: int, body: str, headers: Mapping[str, str]) -> Reply:
    """Raise what a failed response means. One that is the model's own doing becomes a reply."""
    words = body[:_MAX_READ].lower()
    said = f"HTTP {status}: {summary(endpoint, body)}"
    rejected = 400 <= status < 500 and status not in (408, 409, 425, 429, 499)
    if rejected and "tool_use_failed" in words:
        return Reply(ending="malformed", usage=_UNBILLED)
    if status == 402 or _NO_CREDIT.search(words):
        raise _setup_error(endpoint, "the account is out of credit", said, "Add credit.")
    if status != 429 and not _RATE_LIMIT.search(words):
        if _OVERFLOW.search(words):
            raise ContextOverflowError(said)
        if status == 413 or _TOO_LARGE.search(words):
            raise RequestTooLargeError(said)
        if rejected and _FILTERED.search(words):
            return Reply(ending="refused", usage=_UNBILLED)
    if rejected or 300 <= status < 400:
        raise _rejection(endpoint, status, words, said)
    raise TransientError(said, _retry_after(headers, words))


def _rejection(endpoint: Endpoint, status: int, words: str, said: str) -> InfraError:
    if status in (401, 403) or _BAD_KEY.search(words):
        if endpoint.key_variable is None:
            advice = "Check your cloud credentials, or name a key's variable with api_key_env."
            return _setup_error(endpoint, "the server wants a key", said, advice)
        return _setup_error(
            endpoint, "the key was refused", said, f"Check {endpoint.key_variable}."
        )
    if _NO_IMAGES.search(words.replace(endpoint.model.lower(), "")):
        return InfraError(
            f"{endpoint.provider}/{endpoint.model} rejected a request ({said}). "
            "If this model cannot see images, set text_only."
        )
    if status in (404, 405) or status < 400 or _BAD_MODEL.search(words):
        advice = "Check the model's name and the base URL, which often ends in /v1."
        return _setup_error(endpoint, f"no such model at {endpoint.address}", said, advice)
    if _BAD_SETTING.search(words):
        advice = "Check the model's settings, and that it can call tools."
        return _setup_error(endpoint, "a setting was refused", said, advice)
    return InfraError(f"{endpoint.provider}/{endpoint.model} rejected a request ({said}).")


def _setup_error(endpoint: Endpoint, cause: str, said: str, advice: str) -> AgentSetupError:
    return AgentSetupError(f"{endpoint.provider}/{endpoint.model}: {cause} ({said}). {advice}")


def summary(endpoint: Endpoint, body: str) -> str:
    """The error's own message, on one short line and without the key."""
    try:
        found = msgspec.json.decode(body)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        found = body
    for name in ("error", "message"):
        if isinstance(found, dict):
            found = found.get(name, found)
    text = endpoint.redact(str(found))[:_MAX_SHOWN]
    printable = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(printable.split()).rstrip(".") or "no message"


def _retry_after(headers: Mapping[str, str], words: str) -> float | None:
    try:
        if milliseconds := headers.get("retry-after-ms"):
            seconds = float(milliseconds) / 1000
        elif (header := headers.get("retry-after", ""))[:1].isalpha():
            seconds = parsedate_to_datetime(header).timestamp() - time.time()
        else:
            in_body = re.search(r'"retrydelay": ?"([\d.]+)s"', words)
            seconds = float(header or (in_body[1] if in_body else ""))
    except ValueError:
        return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
