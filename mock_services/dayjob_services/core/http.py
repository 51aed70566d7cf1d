"""What the HTTP protocols share. A handler is a plain function from request to response."""

import asyncio
import logging
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs

import msgspec

from dayjob_services.core.arguments import check_depth
from dayjob_services.core.errors import (
    ConflictError,
    ForbiddenError,
    InvalidError,
    LostReplyError,
    NotFoundError,
    RateLimitedError,
    ServiceError,
    TooLargeError,
    UnavailableError,
    UnsupportedError,
)
from dayjob_services.core.text import decode_text
from dayjob_services.core.waiting import without_blocking
from dayjob_services.core.world import World

MAX_BODY_BYTES = 16 * 2**20
HTTP_STATUSES: dict[type[ServiceError], int] = {
    InvalidError: 400,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    TooLargeError: 413,
    RateLimitedError: 429,
    UnsupportedError: 501,
    LostReplyError: 504,
    UnavailableError: 503,
    ServiceError: 500,
}
"""The usual status of each refusal, for `answer_for`."""

# aiohttp logs a traceback for each malformed request, which is the agent's noise, not ours.
_SILENT = logging.Logger(__name__, logging.CRITICAL)


@dataclass(frozen=True)
class Request:
    """`path` is still percent-encoded, and header names are in lower case."""

    method: str
    path: str
    query: Mapping[str, list[str]]
    headers: Mapping[str, str]
    body: bytes

    def param(self, name: str) -> str | None:
        """The last value of a query parameter, if it has one."""
        values = self.query.get(name)
        return values[-1] if values else None

    @property
    def bearer_token(self) -> str:
        """Empty if the request has none."""
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    @property
    def origin(self) -> str:
        """Where the client reached an HTTPS API, so that a link never leads to the real one."""
        host = self.headers.get("host", "")
        # Only the loopback listeners of `serve` and `Office` have a port, and they have no TLS.
        return f"http://{host}" if re.search(r":(?!443$)\d+$", host) else f"https://{host}"

    def form(self) -> dict[str, list[str]]:
        """The body as a URL-encoded form."""
        return parse_qs(decode_text(self.body), keep_blank_values=True)

    def json(self) -> dict[str, Any]:
        try:
            body = msgspec.json.decode(self.body or b"{}", type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            message = f"The body is not a JSON object: {error}."
            raise InvalidError(message, code="invalid_json") from None
        check_depth(body)
        return body


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def json(
        cls, value: Any, status: int = 200, headers: Mapping[str, str] | None = None
    ) -> "Response":
        content_type = {"Content-Type": "application/json; charset=utf-8"}
        return cls(status, msgspec.json.encode(value), {**content_type, **(headers or {})})


Gate = Callable[[Mapping[str, str]], Response | None]
_gate: ContextVar[Gate] = ContextVar("gate", default=lambda headers: None)


@contextmanager
def guarded_by(gate: Gate) -> Iterator[None]:
    """Listeners added in this block let `gate` answer a request from its headers alone."""
    token = _gate.set(gate)
    try:
        yield
    finally:
        _gate.reset(token)


@dataclass(frozen=True)
class HttpApi:
    """Call it for an `Endpoint`'s protocol.

    `handle` may raise `ServiceError`; `refuse` puts that in the API's own error form. A bare
    `ServiceError` stands for an internal error. `meant` gives, for a request that never reached an
    operation, what `World.refuse` is to rehearse.
    """

    world: World
    service: str
    handle: Callable[[Request], Response]
    refuse: Callable[[ServiceError], Response]
    meant: Callable[[Request], Callable[[], object] | None] | None = None

    def respond(self, request: Request) -> Response:
        """Answer one request. A refusal that no operation journalled is journalled here."""
        start = len(self.world.journal)
        try:
            if len(request.body) > MAX_BODY_BYTES:
                raise TooLargeError(f"The body is larger than {MAX_BODY_BYTES >> 20} MB.")
            return self.handle(request)
        except ServiceError as error:
            if not self.world.refused_since(start):
                body = decode_text(request.body[:4096])
                arguments = {"method": request.method, "path": request.path, "body": body}
                meant = self.meant(request) if self.meant else None
                self.world.refuse(self.service, "request", arguments, str(error), meant)
            return self.refuse(error)
        except Exception:
            self.world.defects.append(traceback.format_exc())
            return self.refuse(ServiceError("The service failed on this request."))

    def __call__(self) -> asyncio.BaseProtocol:
        from email.utils import formatdate

        from aiohttp import web

        gate = _gate.get()

        async def serve(raw: web.BaseRequest) -> web.Response:
            if early := gate(raw.headers):
                return web.Response(status=early.status, body=early.body, headers=early.headers)
            if raw.headers.get("Expect", "").lower() == "100-continue":
                await raw.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            try:
                body = await raw.content.readexactly(MAX_BODY_BYTES + 1)
            except asyncio.IncompleteReadError as whole:
                body = whole.partial
            query = parse_qs(raw.rel_url.raw_query_string, keep_blank_values=True)
            headers = {name.lower(): value for name, value in raw.headers.items()}
            request = Request(raw.method, raw.rel_url.raw_path, query, headers, body)
            reply = await without_blocking(lambda: self.respond(request))
            date = {"Date": formatdate(self.world.clock.now.timestamp(), usegmt=True)}
            return web.Response(
                status=reply.status, body=reply.body, headers={**date, **reply.headers}
            )

        return web.Server(serve, access_log=None, logger=_SILENT)()
