"""The server that all the loopback providers share."""

import asyncio
import json
import os
import threading
import uuid
from unittest import mock

from aiohttp import web

from dayjob.agents.base import AgentSpec
from tests.support.providers import anthropic, chat, gemini, responses
from tests.support.providers.steps import (
    OUTPUT_TOKENS,
    CutBody,
    ErrorIn200,
    Fail,
    Hang,
    Raw,
    RejectedError,
    Say,
    Seen,
    check_signatures,
)

KEY = "loopback-key-0123456789"
_KEY_VARIABLE = "LOOPBACK_PROVIDER_KEY"
_FORMATS = {
    "chat": (chat, "openai/test"),
    "openrouter": (chat, "openrouter/anthropic/claude-sonnet-4.6"),
    "responses": (responses, "openai/gpt-5.4"),
    "anthropic": (anthropic, "anthropic/claude-sonnet-4-6"),
    "gemini": (gemini, "gemini/gemini-3.5-flash"),
}
APIS = tuple(_FORMATS)


class LoopbackProvider:
    """`window` is the longest conversation it takes, in characters of JSON.

    `requests` holds every well-formed request that fitted, and `overflows` counts the others.
    All but "chat" want `KEY`; `spec()` arranges for that.
    """

    def __init__(self, api="chat", steps=(), *, window=None):
        self.api, self.window = api, window
        self.requests, self.rejections, self.overflows = [], [], 0
        self._format, self.model = _FORMATS[api]
        queue = iter(() if callable(steps) else steps)
        self._next_step = steps if callable(steps) else lambda seen: next(queue, Say("Done."))

    def spec(self, **settings):
        usual = {"name": self.model}
        if self.api != "responses":
            # With a base URL, openai/ would speak Chat Completions.
            usual["base_url"] = self.url
        if self.api != "chat":
            usual["api_key_env"] = _KEY_VARIABLE
        return AgentSpec(kind="model", **(usual | settings))

    async def __aenter__(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post(self._format.PATH, self._handle)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        version = "" if self.api == "gemini" else "/v1"
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}{version}"
        variables = {_KEY_VARIABLE: KEY}
        if self.api == "responses":
            variables["OPENAI_BASE_URL"] = self.url
        self._environment = mock.patch.dict(os.environ, variables)
        self._environment.start()
        return self

    async def __aexit__(self, *error):
        self._environment.stop()
        await self._runner.cleanup()
        assert not self.rejections, self.rejections

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return asyncio.run_coroutine_threadsafe(self.__aenter__(), self._loop).result()

    def __exit__(self, *error):
        try:
            asyncio.run_coroutine_threadsafe(self.__aexit__(), self._loop).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _handle(self, request):
        # Anthropic takes its own header or a bearer token, and its SDK sends the latter.
        bearer = request.headers.get("Authorization", "") if self.api == "anthropic" else ""
        given = request.headers.get(self._format.KEY_HEADER, bearer).removeprefix("Bearer ")
        if given != KEY and self.api != "chat":
            return self._fail(Fail(401, f"Incorrect API key provided: {given}."))
        port = request.transport.get_extra_info("peername")[1]
        seen = Seen(await request.json(), request.headers, port)
        seen.streamed = bool(seen.body.get("stream")) or ":stream" in request.path
        try:
            check_signatures(self.api, seen, self._format.read(seen))
        except (RejectedError, LookupError, TypeError, ValueError) as error:
            self.rejections.append(repr(error))
            return self._fail(Fail(400, repr(error)))
        conversation = {name: value for name, value in seen.body.items() if name != "tools"}
        if self.window is not None and len(json.dumps(conversation)) > self.window:
            self.overflows += 1
            return self._fail(Fail(400, self._format.OVERFLOW))
        self.requests.append(seen)
        return await self._perform(self._next_step(seen), request, seen)

    async def _perform(self, step, request, seen):
        match step:
            case Say():
                await asyncio.sleep(step.delay)
                return self._respond(self._chunks(self._write(step, seen), seen), seen)
            case Fail():
                return self._fail(step)
            case ErrorIn200():
                error = self._format.error(503, step.message, None)
                return self._respond(self._chunks(error, seen), seen)
            case Raw():
                body = step.body if isinstance(step.body, bytes) else json.dumps(step.body).encode()
                headers = {"Content-Type": "application/json", **step.headers}
                return web.Response(body=body, status=step.status, headers=headers)
            case CutBody():
                return await self._cut(step, request, seen)
            case Hang():
                await asyncio.Event().wait()
        raise TypeError(f"{step!r} is not a step")

    async def _cut(self, step, request, seen):
        chunks = self._chunks(self._write(Say("Half an answer."), seen), seen)
        whole = b"".join(chunks)
        half = b"".join(chunks[: len(chunks) // 2]) or whole[: len(whole) // 2]
        if step.cleanly:
            return self._respond([half], seen)
        response = web.StreamResponse(headers={"Content-Length": str(len(whole))})
        await response.prepare(request)
        await response.write(half)
        request.transport.close()
        return response

    def _write(self, say, seen):
        ids = [f"{self.api}_{uuid.uuid4().hex[:12]}" for _ in range(len(say.calls) or 1)]
        if say.reasoning:
            ids[0] = ids[0].replace("_", "_signed_")
        body = self._format.write(say, ids, seen.body.get("model", self.model.partition("/")[2]))
        if self.api in ("chat", "responses") and not (seen.turn or say.calls):
            # Far too low a count of a first request would mean that the tools were dropped.
            usage, name = body["usage"], "prompt_tokens" if self.api == "chat" else "input_tokens"
            usage[name] = max(usage[name], len(json.dumps(seen.body)) // 8)
            usage["total_tokens"] = usage[name] + OUTPUT_TOKENS
        return body

    def _chunks(self, body, seen):
        return self._format.stream(body) if seen.streamed else [json.dumps(body).encode()]

    def _respond(self, chunks, seen):
        kind = "text/event-stream" if seen.streamed else "application/json"
        return web.Response(body=b"".join(chunks), content_type=kind)

    def _fail(self, step):
        headers = {} if step.retry_after is None else {"Retry-After": step.retry_after}
        body = self._format.error(step.status, step.message, step.code)
        return web.json_response(body, status=step.status, headers=headers)
