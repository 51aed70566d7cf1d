"""`dayjob.doctor`: what works on this machine, and how to get the rest. It uses no network."""

from importlib.util import find_spec

from msgspec import Struct

from dayjob.agents.command.known import PROGRAMS
from dayjob.errors import UsageError
from dayjob.llm.providers import SDK_EXTRAS, key_variables, setting
from dayjob.sandbox import detect, software, unavailable_reason
from dayjob.task.library import find_tasks
from dayjob_services.core.registry import service_class, service_names

_EXTRAS = {
    "clients": (
        "the real API clients, for an agent's own scripts",
        (
            "caldav",
            "googleapiclient",
            "gspread",
            "imapclient",
            "jira",
            "notion_client",
            "slack_sdk",
        ),
    ),
    "media": ("reading video", ("av",)),
    "speech": ("reading audio", ("faster_whisper",)),
    "mcp": ("serve --mcp and agent programs", ("mcp",)),
    "cluster": ("running on Dask", ("distributed",)),
    "handbook": ("HANDBOOK.md's checks and agents", ("pandas", "pdfplumber")),
    **{name: (f"--model {name}/NAME", (module,)) for name, module in SDK_EXTRAS.items()},
}


class Capability(Struct, frozen=True):
    """`fix` says how to get what is not `ok`. Without a `required` one, runs fail."""

    name: str
    ok: bool
    detail: str
    fix: str | None = None
    required: bool = False


def doctor() -> list[Capability]:
    """Load the tasks and services, start a sandbox, and look for each extra, program and key."""
    keys = {name: _key(name, variables) for name, variables in key_variables().items()}
    # A provider gets one line, which is about its key once it has one.
    extras = [_extra(name) for name in _EXTRAS if name not in keys or not _extra(name).ok]
    lacking = {extra.name for extra in extras}
    found = [_tasks(), _services(), _shell(), _clawmark(), *extras, *map(_program, PROGRAMS)]
    return found + [keys[name] for name in keys if name not in lacking]


def _tasks() -> Capability:
    try:
        count, cause = len(find_tasks()), "none was found"
    except Exception as error:
        count, cause = 0, f"a built-in task does not load: {error}"
    if count:
        return Capability("tasks", True, f"{count} built-in tasks load", required=True)
    return Capability("tasks", False, cause, "Install dayjob again.", required=True)


def _services() -> Capability:
    broken = []
    for name in service_names():
        try:
            service_class(name)
        except Exception as error:
            broken.append(str(error))
    fix = "Install the package that has it again, or remove it." if broken else None
    detail = "; ".join(broken) or ", ".join(service_names())
    return Capability("services", not broken, detail, fix, required=True)


def _shell() -> Capability:
    if detect() == "bubblewrap":
        return Capability("shell", True, "bubblewrap started a sandbox")
    return Capability("shell", False, "agents get no shell tool", unavailable_reason())


def _clawmark() -> Capability:
    found = software.programs() | software.libraries()
    if missing := [name for name in found if not found[name]]:
        detail = f"the agent's shell lacks {', '.join(missing)}"
        return Capability("clawmark", False, detail, "In a dayjob clone: make clawmark")
    return Capability("clawmark", True, f"the agent's shell has {', '.join(found)}")


def _extra(extra: str) -> Capability:
    purpose, modules = _EXTRAS[extra]
    if all(map(find_spec, modules)):
        return Capability(extra, True, purpose)
    return Capability(extra, False, purpose, f"In a dayjob clone: pip install '.[{extra}]'")


def _program(name: str) -> Capability:
    program = PROGRAMS[name]
    try:
        return Capability(name, True, f"{program.find()} (not tried)")
    except UsageError:
        return Capability(name, False, f"--agent {name}=MODEL", program.install)


def _key(provider: str, variables: tuple[str, ...]) -> Capability:
    try:
        found = next(filter(setting, variables), None)
    except UsageError as error:
        return Capability(provider, False, str(error), "Repair or remove that file.")
    if found:
        return Capability(provider, True, f"{found} is set (not tried)")
    fix = f"Set {variables[0]} in the environment or in ./.env."
    return Capability(provider, False, "no key", fix)
