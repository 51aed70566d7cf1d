"""Chat Completions over aiohttp, for OpenRouter and compatible servers. An SDK costs more CPU."""

import dataclasses
import json
import urllib.request
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit

import aiohttp
import msgspec

from dayjob.llm.calls import mended_json
from dayjob.llm.chat_reply import Completion, read_reply
from dayjob.llm.chat_request import RequestBodies
from dayjob.llm.connections import shared
from dayjob.llm.faults import interpret, summary, tools_dropped
from dayjob.llm.interface import Reply, Request, TransientError
from dayjob.llm.providers import Endpoint, is_loopback
from dayjob_services.core import decode_text

MAX_RESPONSE_BYTES = 64 * 2**20
_CONNECT_SECONDS = 30
# Under uvicorn's 5 s, so that no request goes into a connection that the server is closing.
_KEEP_ALIVE_SECONDS = 4

_decoder = msgspec.json.Decoder(Completion, strict=False)


class ChatModel:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._bodies = endpoint, RequestBodies(endpoint)
        self._headers = {"content-type": "application/json"}
        if endpoint.key:
            self._headers["authorization"] = f"Bearer {endpoint.key}"
        self._headers |= endpoint.headers
        self._is_llama_cpp = self._sees_tools = False

    async def reply(self, request: Request) -> Reply:
        reply = await self._complete(request)
        if self._is_llama_cpp and request.tools and not (self._sees_tools or reply.tool_calls):
            await self._require_tools(request, reply.usage.input_tokens)
        self._sees_tools = True
        return reply

    async def _require_tools(self, request: Request, tokens: int) -> None:
        """llama.cpp leaves out tools that its template has no place for, and does not say so."""
        spec = msgspec.structs.replace(request.spec, max_output_tokens=1)
        bare = await self._complete(dataclasses.replace(request, spec=spec, tools=()))
        if tokens and bare.usage.input_tokens == tokens:
            raise tools_dropped(spec.name, f"{tokens} input tokens with them and without")

    async def _complete(self, request: Request) -> Reply:
        endpoint = self._endpoint
        response, body = await post(
            endpoint, "/chat/completions", self._bodies.of(request), self._headers
        )
        status = response.status
        if status == 200:
            try:
                completion = _decode(body)
            except (msgspec.DecodeError, RecursionError, ValueError) as error:
                raise TransientError(
                    f"the response is not a chat completion ({summary(endpoint, str(error))})"
                ) from None
            self._is_llama_cpp = completion.timings is not None
            if reply := read_reply(completion, endpoint):
                return reply
            status = completion.error_status or status
            if completion.failure:
                body = msgspec.json.encode({"error": completion.failure})
        return interpret(endpoint, status, decode_text(body), response.headers)


async def post(
    endpoint: Endpoint, path: str, payload: bytes, headers: Mapping[str, str]
) -> tuple[aiohttp.ClientResponse, bytes]:
    """One request to a provider, and the whole of its response. Raises `TransientError`."""
    url = endpoint.url
    session = shared("aiohttp", _open_session, aiohttp.ClientSession.close)
    body = bytearray()
    try:
        async with session.post(
            f"{url}{path}",
            data=payload,
            headers=headers,
            proxy=_proxy_for(url),
            allow_redirects=False,
        ) as response:
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES:
                    raise TransientError(f"the response is over {MAX_RESPONSE_BYTES >> 20} MB")
    except (aiohttp.ClientError, OSError) as error:
        cause = summary(endpoint, str(error) or type(error).__name__)
        raise TransientError(f"the connection to {url} failed ({cause})") from None
    return response, bytes(body)


def _decode(body: bytes) -> Completion:
    try:
        return _decoder.decode(body)
    except (msgspec.DecodeError, UnicodeError):
        # A model can stop in the middle of a character, which must not void its episode.
        return _decoder.decode(mended_json(json.loads(body.decode(errors="replace"))))


def _open_session() -> aiohttp.ClientSession:
    # The run limits concurrency. A queue here would count as the agent's time.
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_SECONDS),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


@lru_cache(maxsize=64)
def _proxy_for(url: str) -> str | None:
    """aiohttp's `trust_env` would look this up in a thread for every request."""
    parts = urlsplit(url)
    if is_loopback(url) or urllib.request.proxy_bypass(parts.netloc):
        return None
    return urllib.request.getproxies().get(parts.scheme)
