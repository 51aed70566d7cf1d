"""The scripted model as a Chat Completions server on loopback. It prints its port.

The model `slow-N` answers only when N requests are waiting. `late-N` does so only for an episode's
last request, and `calls-N` makes N tool calls.
`GET /tally` gives, and resets, the number of requests and the most that waited at once.
"""

import asyncio
import resource
import socket
from contextlib import suppress
from typing import Any

import msgspec
from aiohttp import web
from policy import CALLS, INPUT_TOKENS, OUTPUT_TOKENS, TOOL, next_arguments

PATIENCE_SECONDS = 60


class Server:
    def __init__(self) -> None:
        self._requests = self._most_waiting = self._waiting = 0
        self._all_here = asyncio.Event()
        self._gave_up = False

    async def complete(self, request: web.Request) -> web.Response:
        body = msgspec.json.decode(await request.read())
        self._requests += 1
        kind, _, number = body["model"].partition("-")
        answer = completion(body, int(number) if kind == "calls" else CALLS)
        is_last = answer["choices"][0]["finish_reason"] == "stop"
        if (kind == "slow" or (kind == "late" and is_last)) and not self._gave_up:
            await self._wait_for(int(number))
        return web.Response(body=msgspec.json.encode(answer), content_type="application/json")

    async def tally(self, _: web.Request) -> web.Response:
        tally = {"requests": self._requests, "most_waiting": self._most_waiting}
        self._requests, self._most_waiting, self._gave_up = 0, 0, False
        return web.json_response(tally)

    async def _wait_for(self, count: int) -> None:
        self._waiting += 1
        self._most_waiting = max(self._most_waiting, self._waiting)
        all_here = self._all_here
        heard = None
        # It gives up only when no more requests come.
        while self._waiting < count and not all_here.is_set() and heard != self._requests:
            heard = self._requests
            with suppress(TimeoutError):
                await asyncio.wait_for(all_here.wait(), PATIENCE_SECONDS)
        if not all_here.is_set():
            self._gave_up = self._waiting < count
            self._waiting, self._all_here = 0, asyncio.Event()
            all_here.set()


def completion(request: dict[str, Any], calls: int) -> dict[str, Any]:
    last = request["messages"][-1]
    message: dict[str, Any] = {"role": "assistant", "content": "Done."}
    if arguments := next_arguments(last["content"] if last["role"] == "tool" else None, calls):
        function = {"name": TOOL, "arguments": msgspec.json.encode(arguments).decode()}
        call = {"id": f"call{len(request['messages'])}", "type": "function", "function": function}
        message |= {"content": None, "tool_calls": [call]}
    ending = "tool_calls" if arguments else "stop"
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65_536), most))
    server, app = Server(), web.Application()
    app.router.add_post("/v1/chat/completions", server.complete)
    app.router.add_get("/tally", server.tally)
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    web.run_app(app, sock=listener, backlog=4096, print=None, access_log=None)


if __name__ == "__main__":
    main()
