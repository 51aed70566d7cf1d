"""Replies of Cohere's Chat API."""

from tests.support.providers import chat
from tests.support.providers.steps import INPUT_TOKENS, OUTPUT_TOKENS


def write(say, ids, model):
    message = chat.write(say, ids, model)["choices"][0]["message"]
    tokens = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    return {
        "id": "1",
        "finish_reason": "TOOL_CALL" if say.calls else "COMPLETE",
        "message": message | {"content": [{"type": "text", "text": say.text}]},
        "usage": {"tokens": tokens, "billed_units": tokens},
    }
