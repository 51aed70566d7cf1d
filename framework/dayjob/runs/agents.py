"""The agents of a run: checked before anything starts, and recognised when it resumes."""

import ast
import shlex
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import msgspec

from dayjob.agents.base import AgentSpec
from dayjob.agents.command import require_mcp
from dayjob.agents.command.installation import SCRIPT_SUFFIXES
from dayjob.agents.command.known import PROGRAMS
from dayjob.agents.script import script_stages
from dayjob.errors import UsageError
from dayjob.llm.providers import IN_PROCESS, provider_of
from dayjob.runs.options import Options, model_of
from dayjob.runs.record import RunAgent
from dayjob.sandbox import detect, unavailable_reason
from dayjob_services.core.blobs import digest_of_file

COMMAND_PREFIX = "cmd:"
_PROGRAM_SETTINGS = ("base_url", "api_key_env")


@dataclass(frozen=True)
class NamedAgent:
    agent: RunAgent
    alias: str | None = None


def agents_of(options: Options) -> list[NamedAgent]:
    """Each distinct agent that the options name. Models are not yet checked for keys."""
    usual = options.for_every_model
    others = [NamedAgent(_agent_of(name, options)) for name in options.agents]
    programs = [each.agent.spec for each in others if each.agent.spec.program]
    unused = [key for key in usual if not (programs and key in _PROGRAM_SETTINGS)]
    if unused and not options.models:
        flag = unused[0].replace("_", "-")
        raise UsageError(f"--{flag} is for a model. Add --model openai/NAME.")
    models = [model_of(entry, usual) for entry in options.models]
    key = options.api_key_env
    specs = [*(spec for spec, _ in models), *programs]
    keyed = {provider_of(spec) for spec in specs if key and spec.api_key_env == key}
    if len(keyed) > 1:
        raise UsageError(
            f"--api-key-env would send one key to {' and '.join(sorted(keyed))}. "
            "Give each model its own api_key_env in a --config file."
        )
    found = [
        NamedAgent(RunAgent(spec=spec, files=_model_files(spec)), alias) for spec, alias in models
    ]
    found += others
    distinct = {(identity(each.agent.spec), each.alias): each for each in found}
    return list(distinct.values())


def identity(spec: AgentSpec) -> bytes:
    """Equal for two specs that behave alike. Keys and prices may change between commands."""
    prices = (name for name in spec.__struct_fields__ if name.startswith("usd_"))
    spec, incidental = spec.without_secrets(), ("api_key_env", *prices)
    fields = msgspec.to_builtins(msgspec.structs.replace(spec, **dict.fromkeys(incidental)))
    # Folders are named after a digest of this, so the order must not change.
    return msgspec.json.encode({"kind": spec.kind} | fields)


def is_same(old: RunAgent, new: RunAgent) -> bool:
    """A script that was only moved is the same script."""
    alike = old.spec.kind == new.spec.kind == "script" and old.files and old.files == new.files
    moved = bool(alike) and not Path(old.spec.name).exists()
    return moved or identity(old.spec) == identity(new.spec)


def _agent_of(name: str, options: Options) -> RunAgent:
    if name in ("idle", "reference"):
        return RunAgent(spec=AgentSpec(kind="idle" if name == "idle" else "reference"))
    if name.startswith(COMMAND_PREFIX):
        if not (command := name.removeprefix(COMMAND_PREFIX).strip()):
            raise UsageError("cmd: names no command. Write it as --agent 'cmd:COMMAND'.")
        if options.sandbox == "none" and options.budget is not None:
            raise UsageError(
                "What a program spends outside the sandbox is unknown, so --budget cannot hold. "
                "Leave out --sandbox none, or set a limit in that program instead."
            )
        _require_a_place(options)
        return RunAgent(spec=AgentSpec(kind="command", name=command), files=_command_files(command))
    if name.partition("=")[0].strip().lower() in PROGRAMS:
        return _program_of(name, options)
    script = Path(name).expanduser().resolve()
    script_stages(script)
    files = {path.name: digest_of_file(path) for path in with_siblings(script)}
    return RunAgent(spec=AgentSpec(kind="script", name=str(script)), files=files)


def _program_of(written: str, options: Options) -> RunAgent:
    name, _, model = (part.strip() for part in written.partition("="))
    program = PROGRAMS[name := name.lower()]
    if not (model := model.removeprefix(f"{program.provider}/")):
        raise UsageError(f"{name} needs a model. Write it as --agent {name}=MODEL.")
    if options.sandbox == "none":
        raise UsageError(
            f"{name} runs only in the sandbox. Leave out --sandbox none, or start the program "
            "with --agent 'cmd:COMMAND'."
        )
    _require_a_place(options)
    given = {key: getattr(options, key) for key in _PROGRAM_SETTINGS}
    spec = AgentSpec(kind="command", program=name, name=f"{program.provider}/{model}", **given)
    if options.scheduler:
        return RunAgent(spec=spec)
    # An upgrade makes it another agent. An npm package shows one in its manifest.
    file = program.find()
    manifest = file.parent.parent / "package.json"
    return RunAgent(spec=spec, files=_digests([manifest if manifest.is_file() else file]))


def _require_a_place(options: Options) -> None:
    require_mcp("An outside agent")
    if not options.scheduler and detect(options.sandbox) == "unavailable":
        raise UsageError(f"An agent program runs in the sandbox. {unavailable_reason()}")


def _model_files(spec: AgentSpec) -> dict[str, str]:
    provider, _, name = spec.name.partition("/")
    if provider != IN_PROCESS:
        return {}
    source = name.rpartition(":")[0] or name.rpartition(".")[0]
    return _digests([Path(source)] if source.endswith(".py") else _module_file(source))


def _command_files(command: str) -> dict[str, str]:
    """The scripts that a command names. Other files, such as its log, may well change."""
    try:
        words = shlex.split(command)
    except ValueError:
        words = command.split()
    files = [Path(word).expanduser() for word in words if word.endswith(SCRIPT_SUFFIXES)]
    if "-m" in words[:-1] and Path(words[0]).name.startswith("python"):
        files += _module_file(words[words.index("-m") + 1])
    if words and (program := shutil.which(words[0])):
        with suppress(OSError), Path(program).open("rb") as file:
            files += [Path(program)] * (file.read(2) == b"#!")
    return _digests(files)


def _module_file(name: str) -> list[Path]:
    with suppress(Exception):  # Finding it imports its package. The preflight names a bad one.
        if (found := find_spec(name)) and found.origin:
            return [Path(found.origin)]
    return []


def _digests(files: Iterable[Path]) -> dict[str, str]:
    found = []
    for file in (each.resolve() for each in files):
        with suppress(OSError):
            found += [file] * file.is_file()
        with suppress(OSError, SyntaxError, ValueError):
            found += with_siblings(file) if file.suffix == ".py" else []
    return {str(file): digest_of_file(file) for file in found}


def with_siblings(script: Path) -> list[Path]:
    found = [script]
    for file in found:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level == 1:
                names = [node.module] if node.module else [alias.name for alias in node.names]
                paths = [file.with_name(f"{name}.py") for name in names]
                found += [path for path in paths if path.is_file() and path not in found]
    return found
