"""Names for agents and tasks that are safe and unique as folders, on any file system."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from dayjob.agents.base import AgentSpec
from dayjob.task.source import RUN_MARKER

_MAX_CHARACTERS = 100
_BUILT_IN = ("idle", "reference")


def folder_name(wanted: str, identity: bytes, taken: Iterable[str]) -> str:
    """`wanted` as a folder's name. If that is taken, a digest of `identity` sets it apart."""
    name = re.sub(r"[^A-Za-z0-9._+@-]+", "_", wanted).strip("._-")[:_MAX_CHARACTERS]
    if name and name.lower() not in {RUN_MARKER, *(each.lower() for each in taken)}:
        return name
    return f"{name}-{hashlib.sha256(identity).hexdigest()[:8]}".lstrip("-")


def agent_label(spec: AgentSpec, identity: bytes, taken: Iterable[str]) -> str:
    if spec.kind in _BUILT_IN:
        return spec.kind
    return folder_name(_description(spec), identity, [*taken, *_BUILT_IN])


def _description(spec: AgentSpec) -> str:
    if spec.kind == "script":
        return Path(spec.name).stem
    if spec.program:
        return f"{spec.program}+{spec.name.partition('/')[2]}"
    if spec.kind == "command":
        return f"cmd-{Path(spec.name.split()[0]).name}"
    settings = (
        spec.reasoning_effort,
        spec.temperature is not None and f"t{spec.temperature:g}",
        spec.top_p is not None and f"p{spec.top_p:g}",
        spec.api,
        spec.max_output_tokens and f"out{spec.max_output_tokens}",
        spec.context_tokens and f"context{spec.context_tokens}",
        spec.text_only and "text",
    )
    return "+".join([spec.name or spec.kind, *(str(each) for each in settings if each)])
