"""The documents in which an OpenEnv server describes itself."""

from collections.abc import Sequence
from typing import Any

import msgspec

from dayjob.episode.outcome import product_version
from dayjob.serving.env.records import Observation
from dayjob.serving.openenv.protocol import Action, Reset, State, StepRequest, StepResponse

# OpenEnv's validator reads `info.version` as the version of its standard.
_STANDARD_VERSION = "1.0.0"


def documents(task_ids: Sequence[str]) -> dict[str, Any]:
    """By the path that serves each."""
    shapes = {"action": Action, "observation": Observation, "state": State}
    return {
        "/health": {"status": "healthy"},
        "/metadata": {
            "name": "dayjob",
            "description": "Office work through tools. A tool_name of null ends the stage.",
            "version": product_version(),
            "task_ids": task_ids,
        },
        "/schema": {name: _schema(shape) for name, shape in shapes.items()},
        "/openapi.json": _openapi(),
    }


def _schema(shape: type) -> dict[str, Any]:
    """With the fields at the top, where OpenEnv's tools look for them."""
    _, parts = msgspec.json.schema_components([shape])
    return {**parts.pop(shape.__name__), "$defs": parts}


def _openapi() -> dict[str, Any]:
    (reset, step, reply, state), parts = msgspec.json.schema_components(
        [Reset, StepRequest, StepResponse, State], ref_template="#/components/schemas/{name}"
    )
    episode_id = {"name": "episode_id", "in": "query", "schema": {"type": "string"}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "dayjob over OpenEnv", "version": _STANDARD_VERSION},
        "paths": {
            "/reset": {"post": _operation("Begin an episode", reply, requestBody=_json(reset))},
            "/step": {"post": _operation("Take one action", reply, requestBody=_json(step))},
            "/state": {"get": _operation("See how far it is", state, parameters=[episode_id])},
        },
        "components": {"schemas": parts},
    }


def _operation(summary: str, answer: dict[str, Any], **inputs: Any) -> dict[str, Any]:
    responses = {"200": {"description": "Done", **_json(answer)}}
    return {"summary": summary, "responses": responses, **inputs}


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
