"""Which judge a command uses: the one that it names, a stored run's, or its first hosted model."""

import ipaddress
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from msgspec.structs import replace

from dayjob.errors import MissingKeyError, UsageError
from dayjob.listing import first_few
from dayjob.llm.providers import IN_PROCESS, endpoint_of, split_name
from dayjob.llm.spec import JudgeSpec, ModelSpec
from dayjob.task.definition import Task

_MAX_NAMED = 3
_USE = re.compile(rb"\b(ctx\.judge|never\.disclose)\(")


def default_judge(models: Iterable[ModelSpec]) -> JudgeSpec | None:
    """The first hosted model, with its key and prices but not the settings that it is tested at."""
    if (model := next(filter(_is_hosted, models), None)) is None:
        return None
    return JudgeSpec(
        name=model.name,
        api_key_env=model.api_key_env,
        usd_per_million_input=model.usd_per_million_input,
        usd_per_million_output=model.usd_per_million_output,
        usd_per_million_cached_input=model.usd_per_million_cached_input,
        extra_headers=model.extra_headers,
        by_default=True,
    )


def as_stored(judge: JudgeSpec | None) -> JudgeSpec | None:
    """A stored run is not trusted to name code to run, a server to call or a key to send."""
    if judge is None or judge.is_nobody:
        return judge
    if (
        judge.base_url
        or judge.api_key_env
        or judge.extra_headers
        or split_name(judge)[0] == IN_PROCESS
    ):
        return replace(judge, only_stored=True)
    return judge


def judge_notices(judge: JudgeSpec | None, tasks: Iterable[Task]) -> list[str]:
    """What a user who named no judge should know before these tasks run."""
    if judge and not judge.by_default:
        return []
    needs = {task.id: need for task in tasks if (need := _need_of(task))}
    if judge:
        told = f"No --judge is named, so {judge.name} judges every agent, itself too, at a cost."
        return [told] if needs else []
    outcomes = {"optional": "an upper bound from code alone", "required": "no score yet"}
    return [
        f"There is no judge, so {first_few(ids, _MAX_NAMED)} will get {outcome}. "
        "Name one with --judge PROVIDER/NAME."
        for need, outcome in outcomes.items()
        if (ids := [task_id for task_id in needs if needs[task_id] == need])
    ]


def _need_of(task: Task) -> str | None:
    """A task need not declare a judge that it cannot do without, so its source is searched."""
    if task.metadata.judge or task.file.suffix != ".py":
        return task.metadata.judge
    files = (file for file in task.folder.glob("*.py") if file.is_file())
    return "required" if any(_USE.search(file.read_bytes()) for file in files) else None


def _is_hosted(model: ModelSpec) -> bool:
    try:
        if model.base_url or split_name(model)[0] in (IN_PROCESS, "ollama"):
            return False
        host = urlsplit(endpoint_of(model).url or "").hostname or ""
    except UsageError as error:
        return isinstance(error, MissingKeyError)
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return not host or (
            "." in host and not host.endswith((".local", ".localhost", ".internal"))
        )
