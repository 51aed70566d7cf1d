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
    NoRoomForOutputError,
    Reply,
    RequestTooLargeError,
    RoleOrderError,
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
_SPEND_LIMIT = re.compile(r"spend(ing)?.(limit|cap)|usage_limit|budget.(has been )?exceeded")
_LONG_QUOTA = re.compile(r"per.?(day|month)|daily|monthly")
_BAD_KEY = re.compile(r"api_key_invalid|api key not valid|invalid_api_key|authentication_error")
_BAD_MODEL = re.compile(r"model_not_found|not a valid model|invalid model|model not exist")
_BAD_SETTING = re.compile(r"unsupported_(parameter|value)|does not support tools|tool.choice")
_NO_TOOLS = re.compile(r"requires --jinja|unsupported param: tools")
_BAD_CALL = re.compile(
    r"tool_use_failed|error parsing tool call|failed to parse (tool call|input at pos)"
    r"|invalid sequence as part of tooluse"
)
_ROLE_ORDER = re.compile(r"role \W*user\W* after role \W*tool|roles must alternate")
_OUTPUT_LIMIT = re.compile(r"max_?(new_|completion_|output_)?tokens|maximum tokens you requested")
_OUTPUT_SHARE = re.compile(r"(in|for) the (completion|output)|requested [1-9]\d* output tokens")
_RATE_LIMIT = re.compile(r"rate.?limit|per minute")
_OVERFLOW = re.compile(
    r"context_length_exceeded|(maximum|max|model's) context length|prompt is too long"
    r"|exceeds? (the )?(available |model's )?context (window|size|limit|length)"
    r"|input token count.{0,40}exceeds|longer than the maximum model length|input is too long"
    r"|reduce the length of the messages|maximum prompt length|exceeded model token limit"
    r"|greater than the context length|context length of only|`inputs` tokens \+"
    r"|input tokens exceed|too many input tokens|exceeds the maximum allowed length"
    r"|exceed_context_size|n_keep.{0,20}>= n_ctx|context size has been exceeded|prompt too long"
    r"|contextwindowexceeded|reached context length|larger than the max context size"
)
# llama.cpp and Ollama have sent these with a 500. In any other 5xx, such words prove nothing.
_OVERFLOW_AS_500 = re.compile(
    r"exceeds the available context size|input length exceeds the context length"
)
_TOO_LARGE = re.compile(
    r"request_too_large|payload size exceeds|too many images|too much media|many-image"
    r"|at most [1-9]\d* image|maximum (number )?of .{0,20}images|only supports one image"
)
_FILTERED = re.compile(
    r"content_filter|content filtering policy|(input|prompt) was flagged"
    r"|(content|misalignment|safety|usage)_policy_violation|\b(bio|cyber)_policy"
    r"|flagged as potentially violating|data_inspection_failed|content exists risk"
)
_NO_IMAGES = re.compile(r"image|multi-?modal|vision")
_NO_IMAGES_AS_500 = re.compile(r"image input is not supported|data required for image input")


def interpret(
    endpoint: Endpoint, status: int, body: str, headers: Mapping[str, str], code: str = ""
) -> Reply:
    """Raise what a failed response means. One that is the model's own doing becomes a reply.

    The status is 200 for an error inside a response. `code` is an SDK's reading of the error.
    """
    words = f"{code} {body[:_MAX_READ].lower()}"
    said = f"HTTP {status}: {summary(endpoint, body)}"
    rejected = 400 <= status < 500 and status not in (408, 409, 425, 429, 499)
    # Local servers answer 500 to much that is no outage.
    may_be_ours = rejected or status in (200, 500)
    # First, since these errors quote the model, whose words must not pass for the server's.
    if may_be_ours and _BAD_CALL.search(words):
        return Reply(ending="malformed", usage=_UNBILLED)
    if status == 402 or _NO_CREDIT.search(words):
        raise _setup_error(endpoint, "the account is out of credit", said, "Add credit.")
    if (status < 500 and _SPEND_LIMIT.search(words)) or (
        status == 429 and _LONG_QUOTA.search(words)
    ):
        advice = "Raise it or wait until it is renewed, and run the same command again."
        raise _setup_error(endpoint, "a spend limit or quota is used up", said, advice)
    if may_be_ours and not _RATE_LIMIT.search(words):
        if (_OVERFLOW_AS_500 if status == 500 else _OVERFLOW).search(words):
            for_output = _OUTPUT_LIMIT.search(words) or _OUTPUT_SHARE.search(words)
            raise NoRoomForOutputError(said) if for_output else ContextOverflowError(said)
        if status == 413 or _TOO_LARGE.search(words):
            raise RequestTooLargeError(said)
        if status != 500 and _FILTERED.search(words):
            return Reply(ending="refused", usage=_UNBILLED)
        if _ROLE_ORDER.search(words):
            raise RoleOrderError(said)
        rejected |= bool(_NO_IMAGES_AS_500.search(words) or _NO_TOOLS.search(words))
    if rejected or 300 <= status < 400:
        raise _rejection(endpoint, status, words, said)
    raise TransientError(said, _retry_after(headers, words))


def tools_dropped(model: str, evidence: str) -> AgentSetupError:
    """The error for a server that answers without having shown the model its tools."""
    return AgentSetupError(
        f"{model}: the server did not show the model its tools ({evidence}). Give it a chat "
        "template that has tools, and a context window that holds the whole prompt."
    )


def _rejection(endpoint: Endpoint, status: int, words: str, said: str) -> InfraError:
    if status in (401, 403) or _BAD_KEY.search(words):
        if endpoint.key_variable is None:
            advice = "Check your cloud credentials, or name a key's variable with api_key_env."
            return _setup_error(endpoint, "the server wants a key", said, advice)
        return _setup_error(
            endpoint, "the key was refused", said, f"Check {endpoint.key_variable}."
        )
    if _OUTPUT_LIMIT.search(words):
        advice = "Lower max_output_tokens, or leave it out."
        return _setup_error(endpoint, "the output limit was refused", said, advice)
    if _NO_IMAGES.search(words.replace(endpoint.model.lower(), "")):
        return InfraError(
            f"{endpoint.provider}/{endpoint.model} rejected a request ({said}). "
            "If this model cannot see images, set text_only."
        )
    if status in (404, 405) or 300 <= status < 400 or _BAD_MODEL.search(words):
        advice = "Check the model's name and the base URL, which often ends in /v1."
        return _setup_error(endpoint, f"no such model at {endpoint.address}", said, advice)
    if _BAD_SETTING.search(words) or _NO_TOOLS.search(words):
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
