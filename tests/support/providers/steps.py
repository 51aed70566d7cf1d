"""What a loopback provider can be told to do, and what it saw."""

import base64
from dataclasses import dataclass, field
from typing import Any

INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 400, 50


@dataclass
class Say:
    """A reply. Each call is (name, arguments); arguments given as text are sent as they are.

    `ending` is "complete", "cut_off", "refused" or, for Anthropic, any stop reason. With
    `reasoning`, the reply is signed, and every later request must bring the signature back with
    the first call.
    """

    text: str = ""
    calls: Any = ()
    reasoning: str = ""
    ending: str = "complete"
    delay: float = 0


@dataclass
class Fail:
    """An error in the API's own form. `retry_after=None` sends no Retry-After."""

    status: int
    message: str = "Something went wrong."
    code: str | None = None
    retry_after: str | None = "0"


@dataclass
class ErrorIn200:
    message: str = "The upstream provider is overloaded."


@dataclass
class CutBody:
    """Half of a reply, then the connection closes. `cleanly` hides that from the HTTP layer."""

    cleanly: bool = False


@dataclass
class Hang:
    """No answer until the client gives up."""


@dataclass
class Raw:
    """A body of your own: JSON, or bytes."""

    body: Any
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    """One request, with the parts that all the APIs have."""

    body: dict
    headers: Any
    client_port: int
    streamed: bool = False
    system: str = ""
    tools: list = field(default_factory=list)
    user: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    results: list = field(default_factory=list)
    images: list = field(default_factory=list)
    signatures: list = field(default_factory=list)
    turn: int = 0
    """How many assistant turns the conversation holds."""


class RejectedError(Exception):
    """The real API would answer 400."""


def need(condition, rule):
    if not condition:
        raise RejectedError(rule)


def signature(call_id):
    return base64.b64encode(f"signed:{call_id}".encode()).decode()


def check_signatures(api, seen, call_ids):
    """Stateless, so that another server of the same API can take over a conversation."""
    expected = [signature(each) for each in call_ids if each.startswith(f"{api}_signed_")]
    need(all(each in seen.signatures for each in expected), "a reasoning signature is missing")
    ours = signature(f"{api}_signed_")[:12]
    need(all(each.startswith(ours) for each in seen.signatures), "a signature is not ours")
    need(len(set(call_ids)) == len(call_ids), "tool call ids must be unique")


def image_bytes(url):
    need(url.startswith("data:image/"), "an image must be a data URL")
    return base64.b64decode(url.partition(";base64,")[2], validate=True)
