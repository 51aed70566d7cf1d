"""What a run and its worker processes say to each other: one JSON object a line."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.llm.transcript import Usage

MAX_LINE_BYTES = 1 << 30


class Start(Struct, tag=True):
    """With `asks`, the worker asks before each turn."""

    job: int
    spec: EpisodeSpec
    asks: bool


class Cancel(Struct, tag=True):
    job: int


class Answer(Struct, tag=True):
    job: int
    refusal: str | None


class Beat(Struct, tag=True):
    """The worker is alive. `load` is the share of one core that it has lately used."""

    load: float


class Ask(Struct, tag=True):
    job: int


class Charge(Struct, tag=True):
    job: int
    usages: list[Usage]


class Done(Struct, tag=True):
    """Without a result, `error` is the name of an error class and its message."""

    job: int
    result: EpisodeResult | None = None
    error: tuple[str, str] | None = None


Letter = Start | Cancel | Answer | Beat | Ask | Charge | Done
_decode = msgspec.json.Decoder(Letter).decode


def send(writer: asyncio.StreamWriter, letter: Letter) -> None:
    if not writer.is_closing():
        writer.write(msgspec.json.encode(letter) + b"\n")


async def receive(reader: asyncio.StreamReader) -> AsyncIterator[Any]:
    """Letters until the other side is gone."""
    with suppress(ConnectionError):
        while (line := await reader.readline()).endswith(b"\n"):
            yield _decode(line)
