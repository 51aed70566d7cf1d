"""Chat Completions over aiohttp, for OpenRouter and compatible servers. An SDK costs more CPU."""

import urllib.request
from functools import lru_cache
from urllib.parse import urlsplit

import aiohttp
import msgspec

from dayjob.llm.chat_reply import Completion, read_reply
from dayjob.llm.chat_request import request_body
from dayjob.llm.connections import shared
from dayjob.llm.faults import interpret, summary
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
        self._endpoint = endpoint
        self._headers = {"Content-Type": "application/json"}
        if endpoint.key:
            self._headers["Authorization"] = f"Bearer {endpoint.key}"

    async def reply(self, request: Request) -> Reply:
        endpoint = self._endpoint
        response, body = await self._post(request_body(endpoint, request))
        status = response.status
        if status == 200:
            try:
                completion = _decoder.decode(body)
            except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
                raise TransientError(
                    f"the response is not a chat completion ({summary(endpoint, str(error))})"
                ) from None
            if reply := read_reply(completion, endpoint):
                return reply
            status = completion.error_status or status
            if completion.failure:
                body = msgspec.json.encode({"error": completion.failure})
        return interpret(endpoint, status, decode_text(body), response.headers)

    async def _post(self, payload: bytes) -> tuple[aiohttp.ClientResponse, bytes]:
        url = self._endpoint.url
        session = shared("aiohttp", _open_session, aiohttp.ClientSession.close)
        body = bytearray()
        try:
            async with session.post(
                f"{url}/chat/completions",
                data=payload,
                headers=self._headers,
                proxy=_proxy_for(url),
                allow_redirects=False,
            ) as response:
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > MAX_RESPONSE_BYTES:
                        raise TransientError(f"the response is over {MAX_RESPONSE_BYTES >> 20} MB")
        except (aiohttp.ClientError, OSError) as error:
            cause = summary(self._endpoint, str(error) or type(error).__name__)
            raise TransientError(f"the connection to {url} failed ({cause})") from None
        return response, bytes(body)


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
