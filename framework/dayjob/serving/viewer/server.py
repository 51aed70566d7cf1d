"""`dayjob.view`: the viewer's HTTP server."""

import asyncio
import socket
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from aiohttp import BasicAuth, web
from aiohttp.typedefs import Handler

from dayjob.errors import UsageError
from dayjob.serving.guard import Guard, RefusedError
from dayjob.serving.viewer.pages import Decision, Pages
from dayjob_services.core import encode_text
from dayjob_services.office import LOOPBACK

_MAX_BODY_BYTES = 2**18
_SHUTDOWN_SECONDS = 1.0
# No other site may frame the page, or load an answer as a script or an image.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Viewer:
    """`url` is the page's address."""

    url: str


@contextmanager
def view(
    *runs: str | Path,
    host: str = LOOPBACK,
    port: int = 0,
    token: str | None = None,
    allowed_hosts: Sequence[str] = (),
) -> Iterator[Viewer]:
    """Serve a page that follows these runs. It has a thread of its own, so your code goes on."""
    if not runs:
        raise UsageError("No run to view. Give the folder that `dayjob run` wrote.")
    guard = Guard(host, port, token, allowed_hosts, max_body_bytes=_MAX_BODY_BYTES)
    app = _Server(Pages(runs), guard).app()
    started, stop = Future[None](), Future[None]()

    async def serve(listener: socket.socket) -> None:
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            started.set_result(None)
            await asyncio.wrap_future(stop)
        finally:
            await runner.cleanup()

    with guard.listen() as listener, ThreadPoolExecutor(1, "dayjob-viewer") as thread:
        serving = thread.submit(asyncio.run, serve(listener))
        try:
            next(as_completed([started, serving])).result()
            yield Viewer(guard.url_of(listener))
        finally:
            stop.set_result(None)


class _Server:
    def __init__(self, pages: Pages, guard: Guard) -> None:
        self._pages, self._guard = pages, guard

    def app(self) -> web.Application:
        app = web.Application(middlewares=[self._guarded], client_max_size=_MAX_BODY_BYTES)
        app.add_routes(
            [
                web.get("/", self._overview),
                web.get("/version", self._version),
                web.get("/part/{name}", self._part),
                web.post("/review", self._review),
            ]
        )
        return app

    @web.middleware
    async def _guarded(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        headers = {name.lower(): value for name, value in request.headers.items()}
        # A browser sends no bearer token, but it can ask its user for a password.
        with suppress(ValueError):
            password = BasicAuth.decode(headers.get("authorization", "")).password
            headers["authorization"] = f"Bearer {password}"
        try:
            self._guard.admit(headers)
            return await handler(request)
        except web.HTTPRequestEntityTooLarge:
            return _answer(str(self._guard.too_large()), status=413)
        except RefusedError as refusal:
            if refusal.status != 401:
                return _answer(str(refusal), status=refusal.status)
            answer = _answer("Give the viewer's token as the password, with any name.", status=401)
            answer.headers["WWW-Authenticate"] = 'Basic realm="dayjob"'
            return answer
        except UsageError as error:
            return _answer(str(error), status=400)

    async def _overview(self, _: web.Request) -> web.Response:
        return _answer(await asyncio.to_thread(self._pages.overview), "text/html")

    async def _version(self, _: web.Request) -> web.Response:
        return _answer(await asyncio.to_thread(self._pages.version))

    async def _part(self, request: web.Request) -> web.Response:
        """As plain text, since only the page's own policy should govern this markup."""
        name = request.match_info["name"]
        return _answer(await asyncio.to_thread(self._pages.part, name, request.query))

    async def _review(self, request: web.Request) -> web.Response:
        # A form on another site cannot send this type.
        if request.content_type != "application/json":
            raise RefusedError(415, "Send the decision as application/json.")
        try:
            asked = msgspec.json.decode(await request.read(), type=Decision)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise UsageError(f"That is no decision: {error}.") from error
        return _answer(await asyncio.to_thread(self._pages.decide, asked))


def _answer(text: str, kind: str = "text/plain", *, status: int = 200) -> web.Response:
    return web.Response(
        body=encode_text(text), status=status, content_type=kind, charset="utf-8", headers=_HEADERS
    )
