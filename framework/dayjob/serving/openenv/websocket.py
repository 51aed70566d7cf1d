"""OpenEnv's WebSocket: a connection plays one episode at a time, which ends with it."""

import asyncio
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from dayjob.serving.env.environment import TrainingSource
from dayjob.serving.guard import Guard
from dayjob.serving.openenv.clients import Client
from dayjob.serving.openenv.protocol import Action, ProtocolError, Reset, parse
from dayjob.timing import first_of

_CLOSE_SECONDS = 2.0


class _Message(msgspec.Struct):
    type: str
    data: msgspec.Raw = msgspec.Raw()


class Connection:
    def __init__(self, source: TrainingSource, guard: Guard) -> None:
        self._client = Client(source)
        self._idle_seconds = guard.idle_seconds
        self._socket = web.WebSocketResponse(
            max_msg_size=guard.max_body_bytes, compress=False, timeout=_CLOSE_SECONDS
        )
        self._inbox: asyncio.Queue[str | bytes] = asyncio.Queue(1)
        self._close_frame = (WSCloseCode.OK, b"")

    async def serve(self, request: web.Request, stopping: asyncio.Event) -> web.WebSocketResponse:
        """Answer until the client leaves or falls silent, or the server stops."""
        await self._socket.prepare(request)
        # Reading goes on during a long step, to answer pings and to notice a client that left.
        try:
            await first_of(self._read(), self._answer(), stopping.wait())
        finally:
            await self._client.close()
        code, reason = self._close_frame
        await self._socket.close(code=code, message=reason, drain=False)
        return self._socket

    async def _read(self) -> None:
        async for frame in self._socket:
            if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                await self._inbox.put(frame.data)

    async def _answer(self) -> None:
        with suppress(ConnectionError):
            try:
                while True:
                    received = await asyncio.wait_for(self._inbox.get(), self._idle_seconds)
                    if (reply := await self._reply_to(received)) is None:
                        return
                    sending = self._socket.send_frame(msgspec.json.encode(reply), WSMsgType.TEXT)
                    await asyncio.wait_for(sending, self._idle_seconds)
            except TimeoutError:
                reason = f"Silent for {self._idle_seconds:g} s. Reset, or raise --idle-timeout."
                self._close_frame = (WSCloseCode.GOING_AWAY, reason.encode())

    async def _reply_to(self, received: str | bytes) -> dict[str, object] | None:
        client = self._client
        try:
            message = parse(received, _Message)
            match message.type:
                case "reset":
                    reply = await client.reset(parse(message.data, Reset))
                case "step":
                    reply = await client.step(parse(message.data, Action))
                case "state":
                    return {"type": "state", "data": client.state}
                case "close":
                    return None
                case other:
                    text = f"No message type {other!r:.60}. Send reset, step, state or close."
                    raise ProtocolError(400, "UNKNOWN_TYPE", text)
        except ProtocolError as error:
            return {"type": "error", "data": error.body}
        return {"type": "observation", "data": reply}
