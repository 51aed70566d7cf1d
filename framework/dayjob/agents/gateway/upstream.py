"""Sends a program's request to its provider, with the real key, retries and the run's budget."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from dayjob.agents.gateway.wire import MALFORMED, Api, events_in
from dayjob.errors import AgentSetupError, InfraError, UsageError
from dayjob.llm.budget import Budget
from dayjob.llm.chat import post
from dayjob.llm.client import persist, request_timeout
from dayjob.llm.faults import interpret
from dayjob.llm.interface import ContextOverflowError, Reply, RoleOrderError
from dayjob.llm.prices import cost_of
from dayjob.llm.providers import Endpoint, endpoint_of, provider_of
from dayjob.llm.spec import ModelSpec
from dayjob_services.core import decode_text

_PASSED_HEADERS = ("anthropic-version", "anthropic-beta", "openai-beta", "user-agent")


@dataclass(frozen=True)
class Answer:
    """A provider's response. It has a `reply`, or else is an error for the program to handle.

    A `rejection` is an error that either the set-up or the program's request may have caused.
    """

    status: int
    content_type: str
    body: bytes
    reply: Reply | None = None
    rejection: InfraError | None = None


class Upstream:
    """One model of one provider. Raises `AgentSetupError` if it lacks a key."""

    def __init__(self, api: Api, spec: ModelSpec) -> None:
        self._api, self._spec = api, spec
        try:
            self._endpoint: Endpoint = endpoint_of(spec)
        except UsageError as error:
            raise AgentSetupError(str(error)) from None

    async def ask(
        self, path: str, payload: bytes, given: Mapping[str, str], budget: Budget, retries: int
    ) -> tuple[Answer, float]:
        """The priced answer and its seconds. Raises `BudgetSpentError` or `InfraError`."""
        endpoint, spec = self._endpoint, self._spec
        headers = {name: given[name] for name in given if name.lower() in _PASSED_HEADERS}
        headers |= {"content-type": "application/json", **dict(endpoint.headers)}
        headers |= self._api.key_headers(endpoint.key) if endpoint.key else {}
        attempt = partial(self._attempt, path, payload, headers)
        async with budget.slot(provider_of(spec), "agent"):
            answer, seconds = await persist(attempt, spec.name, retries, request_timeout())
            if reply := answer.reply:
                usage = replace(reply.usage, cost_usd=cost_of(spec, reply.usage))
                budget.charge(usage, "agent")
                answer = dataclasses.replace(answer, reply=dataclasses.replace(reply, usage=usage))
        return answer, seconds

    async def _attempt(self, path: str, payload: bytes, headers: dict[str, str]) -> Answer:
        # A stream is read to its end first, so that one that breaks off can be asked for again.
        response, body = await post(self._endpoint, path, payload, headers)
        status, kind, error = response.status, response.content_type, decode_text(body)
        if status == 200:
            try:
                return Answer(status, kind, body, self._api.reply(events_in(body)))
            except MALFORMED:
                # Only the last event can be the provider's error. The rest is the model's words.
                last = error.strip().rpartition("\ndata:")[2]
                error = last if '"error"' in last else "the response broke off"
        answer = Answer(status, kind, self._endpoint.redact(decode_text(body)).encode())
        try:
            interpret(self._endpoint, status, error, response.headers)
        except (ContextOverflowError, RoleOrderError):
            pass
        except InfraError as rejection:
            return dataclasses.replace(answer, rejection=rejection)
        return answer
