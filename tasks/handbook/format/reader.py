"""Read a task's folder."""

import json
import tomllib
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec

from dayjob.task.data_files import read_data
from dayjob_services.core import decode_text

Json = dict[str, Any]

STATE_FILES = {
    "google_mail": ("inbox.json", "mailbox.json"),
    "slack": ("slack.json", "slack_data.json"),
    "google_calendar": ("calendar_data.json", "calendar.json"),
    "jira": ("jira_state.json", "jira_data.json"),
    "shopify": ("shopify_data.json",),
}
"""The names under which checks find each service's state. The first is also its seed's."""
_MAX_BYTES = 64 << 20


class Criterion(msgspec.Struct, frozen=True):
    id: str
    verifier_code: str
    rubric_text: str = ""
    criterion_type: str = ""


@dataclass(frozen=True)
class Folder:
    """`seeds` has only the services that the task seeds."""

    id: str
    seconds: float
    system_prompt: str
    instruction: str
    workspace: Path
    seeds: dict[str, Json]
    criteria: list[Criterion]


def read_folder(folder: Path) -> Folder:
    """Raises `TaskError` for a file that is missing or cannot be parsed."""
    settings = read_data(folder / "task.toml", lambda b: tomllib.loads(decode_text(b)), _MAX_BYTES)
    services = folder / "environment" / "initial_external_services"
    seeds = {name: services / name / files[0] for name, files in STATE_FILES.items()}
    criteria = partial(
        msgspec.json.decode, type=Annotated[list[Criterion], msgspec.Meta(min_length=1)]
    )
    return Folder(
        id=settings["task"]["name"].rpartition("/")[2],
        seconds=settings.get("agent", {}).get("timeout_sec", 3600),
        system_prompt=read_data(folder / "system_prompt.md", decode_text, _MAX_BYTES).strip(),
        instruction=read_data(folder / "instruction.md", decode_text, _MAX_BYTES).strip(),
        workspace=folder / "environment" / "initial_workspace",
        seeds={
            name: read_data(file, json.loads, _MAX_BYTES)
            for name, file in seeds.items()
            if file.is_file()
        },
        criteria=read_data(folder / "tests" / "rubrics.json", criteria, _MAX_BYTES),
    )
