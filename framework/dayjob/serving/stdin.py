"""Standard input, line by line. Waiting for a line never keeps the process from ending."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from concurrent.futures import CancelledError
from contextlib import suppress

from dayjob.serving.guard import MAX_BODY_BYTES
from dayjob_services.core import decode_text


async def input_lines() -> AsyncIterator[str]:
    """A line that is longer than a request may be is cut, which leaves it no valid JSON."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes](1)

    def hand_over(line: bytes) -> None:
        asyncio.run_coroutine_threadsafe(lines.put(line), loop).result()

    def read() -> None:
        with suppress(RuntimeError, CancelledError):
            with suppress(OSError), os.fdopen(os.dup(0), "rb") as source:
                while line := source.readline(MAX_BODY_BYTES):
                    rest = line
                    while len(rest) == MAX_BODY_BYTES and not rest.endswith(b"\n"):
                        rest = source.readline(MAX_BODY_BYTES)
                    hand_over(line)
            hand_over(b"")

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        yield decode_text(line)
