"""The gateway's HTTP server, for one stage."""

import asyncio
import json
import re
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from msgspec.structs import replace

from dayjob.agents.base import AgentSpec, StageOver
from dayjob.agents.gateway import anthropic, chat, gemini, responses
from dayjob.agents.gateway.dialogue import Dialogue
from dayjob.agents.gateway.upstream import Answer, Upstream
from dayjob.agents.gateway.wire import MALFORMED, Api, Json, NotAllowedError, objects_in, tools_in
from dayjob.agents.stepper import DAY_OVER
from dayjob.errors import AgentSetupError, BudgetSpentError, InfraError
from dayjob.llm.providers import split_name
from dayjob.llm.spec import ModelSpec

MAX_REQUEST_BYTES = 64 * 2**20
_APIS: tuple[Api, ...] = (anthropic, responses, chat, gemini)
_MODEL_NAME = re.compile(r"[\w.:/@-]{1,200}")
_ACCOUNT_STATUSES = (401, 402, 429)
_PING_SECONDS = 30


class Gateway:
    """Passes `/PROVIDER/...` requests for a model's answer, and refuses all others.

    `relied_on` lasts for the episode, and gains each model that answers a `cmd:` program. Only
    the fault of such a model, or of the named one, leaves the episode without a score. Otherwise
    an agent could void its score by asking for a model that is sure to fail.
    """

    def __init__(
        self, spec: AgentSpec, dialogue: Dialogue, max_retries: int, relied_on: set[str]
    ) -> None:
        self._spec, self._dialogue, self._max_retries = spec, dialogue, max_retries
        self._relied_on = relied_on
        self._stage = dialogue.stepper.stage
        self._open: set[asyncio.Task[Answer]] = set()
        self.rejection: InfraError | None = None
        """Why the set-up is to blame, should the program give up now."""

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        """Serve on `listener`, and close it."""
        app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        app.router.add_route("*", "/{provider}{path:.*}", self._handle)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            yield
        finally:
            for task in self._open:
                task.cancel()
            await runner.cleanup()

    async def settle(self) -> None:
        """Wait for the requests that a program left open, since they are paid for too."""
        await asyncio.gather(*self._open, return_exceptions=True)

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        provider, path = request.match_info["provider"], request.match_info["path"]
        routes = ((api, api.PATH.fullmatch(path)) for api in _APIS if provider == api.PROVIDER)
        api, route = next((each for each in routes if each[1]), (None, None))
        if not (api and route and request.method == "POST"):
            return _response(
                _refusal(404, "The gateway passes only requests for a model's answer.")
            )
        try:
            body = json.loads(await request.read())
            asked = route.groupdict().get("model") or body["model"]
            model = self._model_for(asked, body)
            spec = self._spec_for(provider, model)
            path = path.replace(f"/{asked}:", f"/{model}:")
            body |= {"model": model} if "model" in body else {}
            api.confine(body)
            list(api.results(body))
            tools_in(body)
        except NotAllowedError as error:
            return _response(_refusal(400, f"The gateway refuses this request: {error}."))
        except MALFORMED:
            return _response(_refusal(400, "The body is not a request of this API."))
        path += "?alt=sse" if (in_path := route.groupdict().get("stream")) else ""
        task = asyncio.create_task(self._answer(api, spec, path, body, request))
        self._open.add(task)
        task.add_done_callback(self._open.discard)
        await asyncio.wait([task], timeout=_PING_SECONDS if in_path or body.get("stream") else None)
        return _response(task.result()) if task.done() else await _keep_waiting(request, task)

    def _is_turn(self, body: Json) -> bool:
        """A program also asks for titles and summaries, which are no turns of its work."""
        return not self._spec.program or any(each.get("tools") for each in objects_in(body))

    def _model_for(self, asked: str, body: Json) -> str:
        """The named model does the work, though a program may put a newer one in its place."""
        return split_name(self._spec)[1] if self._spec.program and self._is_turn(body) else asked

    def _spec_for(self, provider: str, model: str) -> ModelSpec:
        name = f"{provider}/{model}"
        if not _MODEL_NAME.fullmatch(model):
            raise NotAllowedError("it names no model")
        if not self._spec.program:
            return ModelSpec(name=name)
        if provider != split_name(self._spec)[0]:
            raise NotAllowedError(f"this agent's model is {self._spec.name}")
        return replace(self._spec, name=name)

    async def _answer(
        self, api: Api, spec: ModelSpec, path: str, body: Json, request: web.Request
    ) -> Answer:
        dialogue, stage = self._dialogue, self._stage
        relied_on = {self._spec.name} if self._spec.program else self._relied_on
        is_relied_on = spec.name in relied_on or not relied_on
        is_turn = self._is_turn(body)
        try:
            upstream = Upstream(api, spec)
            await dialogue.hear(list(api.results(body)), is_turn=is_turn)
            with stage.off_the_clock():
                answer, seconds = await upstream.ask(
                    path,
                    json.dumps(body).encode(),
                    request.headers,
                    stage.budget,
                    self._max_retries,
                )
        except StageOver:
            return _refusal(400, DAY_OVER)
        except Exception as fault:
            if is_relied_on or isinstance(fault, BudgetSpentError):
                dialogue.stepper.fail(fault)
            else:
                stage.warn(f"The program asked for {spec.name}, which could not be reached.")
            return _refusal(400, "The model cannot be reached.")
        stage.refund(-seconds)
        if answer.reply:
            dialogue.record(answer.reply, tools_in(body), is_turn=is_turn)
            self._relied_on.add(spec.name)
        if is_relied_on:
            self._note_rejection(answer)
        elif answer.reply and self._spec.program:
            stage.warn(f"The program also used {spec.name}, which is counted in its cost.")
        return answer

    def _note_rejection(self, answer: Answer) -> None:
        rejection = answer.rejection
        if rejection and answer.status in _ACCOUNT_STATUSES:
            self._dialogue.stepper.fail(rejection)
        is_setup = isinstance(rejection, AgentSetupError) or not self._dialogue.has_replies
        self.rejection = rejection if is_setup else None


async def _keep_waiting(request: web.Request, task: asyncio.Task[Answer]) -> web.StreamResponse:
    """Send empty lines until the answer is there, so that the program does not time out."""
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)
    while not task.done():
        await response.write(b"\n\n")
        await asyncio.wait([task], timeout=_PING_SECONDS)
    answer = task.result()
    error = b"event: error\ndata: %b\n\n" % b" ".join(answer.body.splitlines())
    await response.write(answer.body if answer.status == 200 else error)
    return response


def _refusal(status: int, message: str) -> Answer:
    error = {"type": "invalid_request_error", "code": status, "message": message}
    return Answer(
        status, "application/json", json.dumps({"type": "error", "error": error}).encode()
    )


def _response(answer: Answer) -> web.Response:
    return web.Response(status=answer.status, body=answer.body, content_type=answer.content_type)
