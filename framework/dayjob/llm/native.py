"""Providers' own APIs, through pydantic-ai and their SDKs."""

import inspect
import json
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from typing import Any

from pydantic_ai import exceptions, models
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelAPIError, ModelHTTPError, UserError
from pydantic_ai.providers.gateway import gateway_provider
from pydantic_ai.tools import ToolDefinition

from dayjob.errors import AgentSetupError, UsageError
from dayjob.llm.connections import shared
from dayjob.llm.faults import interpret, summary
from dayjob.llm.interface import Reply, Request, TransientError
from dayjob.llm.native_messages import read_reply, write_messages
from dayjob.llm.native_settings import lost_setting, write_settings
from dayjob.llm.providers import Endpoint, is_loopback, sdk_class, sdk_name

# Longer than any request: `ModelClient` keeps the time.
_TIMEOUT_SECONDS = 24 * 3600
# What pydantic-ai's providers call their address and their key.
_URL_ARGUMENTS = ("base_url", "azure_endpoint", "api_base")
_KEY_ARGUMENTS = ("api_key", "token")
# pydantic-ai's classes of error, as the status and the code that OpenAI would give them.
_CATEGORIES = (
    (exceptions.ModelContextWindowExceededError, 400, "context_length_exceeded"),
    (exceptions.ModelQuotaExceededError, 429, "usage_limit"),
    (exceptions.ModelAuthenticationError, 401, ""),
    (exceptions.ModelNotFoundError, 404, ""),
    (exceptions.ModelRequestRejectedError, 400, ""),
    (exceptions.ModelRateLimitError, 429, ""),
    (exceptions.ModelUnavailableError, 503, ""),
    (exceptions.ContentFilterError, 400, "content_filter"),
)
# Clients are shared, so each request finds the check of its own body through its context.
_check_body: ContextVar[Callable[[bytes], None]] = ContextVar("check_body")


class NativeModel:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # Import the SDK now, outside the first request's timeout.
        self._model()

    async def reply(self, request: Request) -> Reply:
        endpoint, spec, model = self._endpoint, request.spec, self._model()
        tools = [
            ToolDefinition(
                name=t.name,
                description=t.description,
                parameters_json_schema=t.schema,
                strict=False,
            )
            for t in request.tools
        ]
        messages, lost = write_messages(request), None

        def check(body: bytes) -> None:
            nonlocal lost
            if lost := lost_setting(spec, endpoint.provider, model.profile, body):
                raise ValueError(lost)

        _check_body.set(check)
        try:
            response = await model_request(
                model,
                messages,
                model_settings=write_settings(spec, endpoint, model.profile),
                model_request_parameters=models.ModelRequestParameters(function_tools=tools),
                instrument=False,
            )
        except Exception as error:
            # Each SDK wraps what `check` raises in an error of its own.
            if lost:
                raise AgentSetupError(f"{spec.name} {lost}.") from None
            return self._interpret(error)
        return read_reply(response)

    def _interpret(self, error: Exception) -> Reply:
        endpoint = self._endpoint
        known = ((status, code) for kind, status, code in _CATEGORIES if isinstance(error, kind))
        status, code = next(known, (200, ""))
        if isinstance(error, ModelHTTPError):
            return interpret(endpoint, error.status_code, _body(error), error.headers or {}, code)
        if isinstance(error, ModelAPIError) and not isinstance(error, UserError):
            if error.body is not None or error.provider_error_code or status != 200:
                return interpret(endpoint, status, _body(error), {}, code)
        elif code:
            return interpret(endpoint, status, str(error), {}, code)
        cause = summary(endpoint, f"{type(error).__name__}: {error}")
        # By name, since the SDKs that define these may not be installed.
        names = {type(each).__name__ for each in (error, error.__cause__)}
        if isinstance(error, UserError) or names & {
            "NoCredentialsError",
            "DefaultCredentialsError",
        }:
            raise AgentSetupError(f"{endpoint.provider}/{endpoint.model}: {cause}.") from None
        # The SDKs raise all sorts of errors on a response of the wrong shape.
        raise TransientError(f"the request to {endpoint.address} failed ({cause})") from None

    def _model(self) -> models.Model[Any]:
        return shared(self._endpoint, self._connect, lambda pair: pair[1].aclose())[0]

    def _connect(self) -> tuple[models.Model[Any], Any]:
        endpoint = self._endpoint
        name = sdk_name(endpoint.provider)
        httpx = import_module("httpx" if name.endswith(("groq", "cohere")) else "httpx2")
        http = httpx.AsyncClient(
            timeout=httpx.Timeout(_TIMEOUT_SECONDS, connect=30),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=100),
            # Also here, for the SDKs to which pydantic-ai passes none.
            headers=endpoint.headers,
            trust_env=not is_loopback(endpoint.url),
            event_hooks={"request": [_before_sending]},
        )
        build: Any = sdk_class(endpoint.provider)
        if name.startswith("gateway/"):
            build = partial(gateway_provider, name.removeprefix("gateway/"))
        offered = {
            **dict.fromkeys(_URL_ARGUMENTS, endpoint.url),
            **dict.fromkeys(_KEY_ARGUMENTS, endpoint.key),
            **dict(endpoint.arguments),
            "http_client": http,
            "aws_read_timeout": _TIMEOUT_SECONDS,
        }
        taken = inspect.signature(build.__init__ if inspect.isclass(build) else build).parameters
        try:
            provider = build(**{key: offered[key] for key in taken if offered.get(key)})
            model = models.infer_model(f"{name}:{endpoint.model}", lambda _: provider)
        except Exception as error:
            cause = summary(endpoint, str(error))
            raise UsageError(f"Cannot use {endpoint.provider}/{endpoint.model}: {cause}.") from None
        if name.endswith("bedrock"):
            events = provider.client.meta.events
            events.register("before-send", lambda request, **_: _check_body.get()(request.body))
            events.register_first("needs-retry.bedrock-runtime", lambda **_: False)
        return model, http


async def _before_sending(request: Any) -> None:
    _check_body.get()(await request.aread())


def _body(error: ModelAPIError) -> str:
    body = error.body or error.message
    return body if isinstance(body, str) else json.dumps(body, default=str)
