"""Gemini's generateContent, with the signature rules of Gemini 3."""

import base64
import json

from tests.support.providers.steps import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    need,
    signature,
)

PATH = "/v1beta/models/{model}:{method:(?:g|streamG)enerateContent}"
KEY_HEADER = "x-goog-api-key"
OVERFLOW = "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."
_PLACEHOLDERS = (b"skip_thought_signature_validator", b"context_engineering_is_the_way_to_go")
_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}


def read(seen):
    body, ids, waiting = seen.body, [], []
    seen.system = "\n".join(p["text"] for p in body.get("systemInstruction", {}).get("parts", ()))
    seen.tools = [f["name"] for tool in body.get("tools", ()) for f in tool["functionDeclarations"]]
    need(body["contents"][0]["role"] == body["contents"][-1]["role"] == "user", "user first, last")
    for content in body["contents"]:
        parts = content["parts"]
        need(parts, "parts must not be empty")
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        answered = [(result["id"], result["name"]) for result in results]
        need(answered == waiting, "the responses must match the previous turn's function calls")
        seen.results += [json.dumps(result["response"]) for result in results]
        for part in (*parts, *(part for result in results for part in result.get("parts", ()))):
            if blob := part.get("inlineData") or part.get("inline_data"):
                seen.images.append(base64.urlsafe_b64decode(blob["data"]))
        if content["role"] == "model":
            waiting = _model_turn(parts, seen)
            ids += [id for id, _ in waiting]
        else:
            waiting = []
            seen.user += [part["text"] for part in parts if "text" in part]
    return ids


def _model_turn(parts, seen):
    seen.turn += 1
    calls = [part for part in parts if "functionCall" in part]
    need(not calls or "thoughtSignature" in calls[0], "a function call lacks its thought signature")
    for part in parts:
        given = part.get("thoughtSignature", "").encode()
        signed = given if given in _PLACEHOLDERS else base64.urlsafe_b64decode(given)
        if signed and signed not in _PLACEHOLDERS:
            seen.signatures.append(base64.b64encode(signed).decode())
    calls = [part["functionCall"] for part in calls]
    seen.calls += [(call["name"], call["args"]) for call in calls]
    return [(call["id"], call["name"]) for call in calls]


def write(say, ids, model):
    parts = [
        {"functionCall": {"id": id, "name": name, "args": given}}
        for id, (name, given) in zip(ids, say.calls, strict=False)
    ]
    if parts and say.reasoning:
        parts[0]["thoughtSignature"] = signature(ids[0])
    if say.text:
        parts.insert(0, {"text": say.text})
    if say.reasoning:
        parts.insert(0, {"text": say.reasoning, "thought": True})
    reason = {"cut_off": "MAX_TOKENS", "refused": "SAFETY"}.get(say.ending, "STOP")
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}],
        "modelVersion": model,
        "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS,
            "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS - 10,
            "thoughtsTokenCount": 10,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def stream(response):
    """A response or an error, as server-sent events. Only the last has the whole count."""
    early = {"candidates": [{"content": {"role": "model", "parts": [{"text": ""}]}}]}
    early["usageMetadata"] = {"promptTokenCount": INPUT_TOKENS}
    return [f"data: {json.dumps(each)}\r\n\r\n".encode() for each in (early, response)]


def error(status, message, code):
    return {
        "error": {
            "code": status,
            "message": message,
            "status": code or _STATUSES.get(status, "UNAVAILABLE"),
        }
    }
