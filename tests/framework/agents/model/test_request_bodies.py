"""A request's body is the same whichever requests came before it."""

import json
from random import Random

import pytest

from dayjob.llm.chat_request import RequestBodies, chat_messages
from dayjob.llm.interface import Request
from dayjob.llm.providers import endpoint_of
from dayjob.llm.spec import ModelSpec
from dayjob.llm.transcript import Message, Picture, ToolCall
from dayjob_services.core import Blobs


def conversations(chance, blobs):
    """It mostly grows. Now and then it is asked again, cut short, or has a message changed."""
    picture = Picture("image/png", blobs.put(b"picture"))
    messages = [Message(role="system", content="Rules."), Message(role="user", content="Go.")]
    for number in range(60):
        yield messages
        text, roll = f"text {number}", chance.random()
        if roll < 0.1:
            messages = messages[: chance.randint(2, len(messages))]
        elif roll < 0.2:
            messages = list(messages)
            messages[chance.randrange(1, len(messages))] = Message(role="user", content=text)
        elif roll < 0.9:
            call, images = ToolCall(text, "look", {"at": number}), (picture,) * (roll < 0.4)
            messages = [
                *messages,
                Message(role="assistant", content=text, tool_calls=(call,)),
                Message(role="tool", content=text, tool_call_id=text, images=images),
            ]
        if chance.random() < 0.3:
            messages = [*messages, Message(role="user", content=text)]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["openai/local", "openrouter/anthropic/claude"])
def test_a_body_does_not_depend_on_earlier_ones(name, seed, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "unused")
    spec, blobs = ModelSpec(name=name, base_url="http://127.0.0.1:9/v1"), Blobs()
    bodies = RequestBodies(endpoint := endpoint_of(spec))
    for messages in conversations(Random(seed), blobs):
        body = bodies.of(request := Request(spec, messages, (), blobs))
        assert body == RequestBodies(endpoint).of(request)
        if name == "openai/local":
            assert json.loads(body)["messages"] == chat_messages(messages, blobs)
        else:
            assert body.count(b"cache_control") == 2
