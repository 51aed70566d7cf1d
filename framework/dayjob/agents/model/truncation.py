"""Notices a server that cuts the conversation to its window without an error, as Ollama does."""

import zlib
from collections.abc import Sequence
from itertools import takewhile

from dayjob.llm.interface import Reply
from dayjob.llm.transcript import Message

# Text is measured compressed, since one token can stand for a very long run of one character.
_MOST_BYTES_PER_TOKEN = 8
_FEWEST_TELLING_BYTES = 200


def stopped_growing(request: Sequence[Message], last: Message, reply: Reply) -> bool:
    """Whether the server's count of `request` leaves no room for the tool results that it added.

    `last` answered the request before it, and nothing was shed between the two.
    """
    before, now = last.usage.input_tokens if last.usage else 0, reply.usage.input_tokens
    added = list(takewhile(lambda each: each.role != "assistant", reversed(request)))
    # Templates drop earlier reasoning once the user speaks, and pictures are sent as the user's.
    if any(each.role != "tool" or each.images for each in added):
        return False
    if not (before and now) or (last.model, last.upstream) != (reply.model, reply.upstream):
        return False
    size = len(zlib.compress("".join(each.content for each in added).encode(), 1))
    return size >= _FEWEST_TELLING_BYTES and (now - before) * _MOST_BYTES_PER_TOKEN < size
