"""Replies of Bedrock's Converse API."""

from tests.support.providers.steps import INPUT_TOKENS, OUTPUT_TOKENS


def write(say, ids, model):
    content = [
        {"toolUse": {"toolUseId": id, "name": name, "input": given}}
        for id, (name, given) in zip(ids, say.calls, strict=False)
    ]
    return {
        "output": {"message": {"role": "assistant", "content": content or [{"text": say.text}]}},
        "stopReason": "tool_use" if content else "end_turn",
        "usage": {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS},
    }
