"""Anthropic's, OpenAI's and Gemini's own APIs, through pydantic-ai."""

from contextvars import ContextVar
from typing import Any, cast

import httpx2
import msgspec
from pydantic_ai import models
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelAPIError, ModelHTTPError, UserError
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from dayjob.agents.base import AgentSpec
from dayjob.errors import AgentSetupError
from dayjob.llm.connections import shared
from dayjob.llm.faults import interpret, summary
from dayjob.llm.interface import Reply, Request, TransientError
from dayjob.llm.native_messages import read_reply, write_messages
from dayjob.llm.providers import Endpoint, is_loopback

# Longer than any request: the retry layer keeps the time.
_TIMEOUT = httpx2.Timeout(24 * 3600, connect=30)
# Given no key, an SDK would look for credentials of its own.
_NO_KEY = "none"
# Clients are shared, so each request finds its own body through its context.
_sent: ContextVar[bytearray] = ContextVar("sent")


class NativeModel:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # Import the SDK now, outside the first request's timeout.
        self._model()

    async def reply(self, request: Request) -> Reply:
        endpoint = self._endpoint
        messages = write_messages(request)
        tools = [
            ToolDefinition(
                name=t.name,
                description=t.description,
                parameters_json_schema=t.schema,
                strict=False,
            )
            for t in request.tools
        ]
        _sent.set(sent := bytearray())
        try:
            response = await model_request(
                self._model(),
                messages,
                model_settings=_settings(endpoint, request.spec),
                model_request_parameters=models.ModelRequestParameters(function_tools=tools),
                instrument=False,
            )
        except ModelHTTPError as error:
            status, body, headers = error.status_code, _body(error), error.headers or {}
        except UserError as error:
            cause = summary(endpoint, str(error))
            raise AgentSetupError(f"{request.spec.name}: {cause}.") from None
        except Exception as error:
            if not isinstance(error, ModelAPIError) or error.body is None:
                # The SDKs raise all sorts of errors on a response of the wrong shape.
                cause = summary(endpoint, f"{type(error).__name__}: {error}")
                raise TransientError(f"the request to {endpoint.url} failed ({cause})") from None
            status, body, headers = 200, _body(error), {}
        else:
            _check_temperature(request.spec, sent)
            return read_reply(response)
        return interpret(endpoint, status, body, headers)

    def _model(self) -> models.Model[Any]:
        return shared(self._endpoint, self._connect, lambda pair: pair[1].aclose())[0]

    def _connect(self) -> tuple[models.Model[Any], httpx2.AsyncClient]:
        client = httpx2.AsyncClient(
            timeout=_TIMEOUT,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=100),
            trust_env=not is_loopback(self._endpoint.url),
            event_hooks={"request": [_keep_body]},
        )
        build = {"anthropic": _anthropic, "responses": _openai, "gemini": _gemini}
        return build[self._endpoint.api](self._endpoint, client), client


async def _keep_body(request: httpx2.Request) -> None:
    _sent.get()[:] = await request.aread()


def _check_temperature(spec: AgentSpec, sent: bytearray) -> None:
    """pydantic-ai drops one that the model would reject, and results would still name it."""
    if spec.temperature is not None and b'"temperature":' not in sent:
        raise AgentSetupError(
            f"{spec.name} takes no temperature with these settings. "
            "Leave it out, or set reasoning_effort to none if the model allows that."
        )


def _body(error: ModelAPIError) -> str:
    body = error.body or error.message
    return body if isinstance(body, str) else msgspec.json.encode(body, enc_hook=str).decode()


def _settings(endpoint: Endpoint, spec: AgentSpec) -> ModelSettings:
    settings: dict[str, Any] = {}
    if spec.temperature is not None:
        settings["temperature"] = spec.temperature
    if spec.max_output_tokens is not None:
        settings["max_tokens"] = spec.max_output_tokens
    if spec.reasoning_effort:
        settings["thinking"] = spec.reasoning_effort != "none" and spec.reasoning_effort
    if endpoint.api == "anthropic":
        settings["anthropic_cache_instructions"] = settings["anthropic_cache_messages"] = True
        if spec.temperature is not None:
            # Later versions of the API have no temperature.
            settings["extra_headers"] = {"anthropic-version": "2023-06-01"}
    elif endpoint.api == "responses":
        # The transcript is the only state, so that a fork works months later.
        settings["openai_store"] = False
    return cast(ModelSettings, settings)


def _anthropic(endpoint: Endpoint, http: httpx2.AsyncClient) -> models.Model[Any]:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(
        api_key=endpoint.key or _NO_KEY, base_url=endpoint.url, http_client=http, max_retries=0
    )
    return AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=client))


def _openai(endpoint: Endpoint, http: httpx2.AsyncClient) -> models.Model[Any]:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(
        api_key=endpoint.key or _NO_KEY, base_url=endpoint.url, http_client=http, max_retries=0
    )
    return OpenAIResponsesModel(endpoint.model, provider=OpenAIProvider(openai_client=client))


def _gemini(endpoint: Endpoint, http: httpx2.AsyncClient) -> models.Model[Any]:
    from google.genai.types import HttpRetryOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    provider = GoogleProvider(
        api_key=endpoint.key or _NO_KEY,
        base_url=endpoint.url,
        http_client=http,
        retry_options=HttpRetryOptions(attempts=1),
    )
    return GoogleModel(endpoint.model, provider=provider)
