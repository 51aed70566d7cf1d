"""Find the services that a task declares: in its own `services/` folder, or installed."""

import re
from collections.abc import Iterable
from pathlib import Path

from dayjob.errors import ContractError, TaskError
from dayjob.modules import fresh_module
from dayjob.task.source import Source
from dayjob_services.core import Service, ServiceError, no_such
from dayjob_services.core.registry import service_class, service_names

_RESERVED = ("direction", "episode", "files", "fs", "sandbox", "shell", "task", "world")
"""Names that the engine uses on `ctx` or in the journal."""


def declared_services(names: Iterable[str], file: Path, source: Source) -> dict[str, type[Service]]:
    """A fresh copy of each of the task's own, which comes before an installed one of its name."""
    own, services = _own_files(file.with_name("services"), source), {}
    known = ["filesystem", *service_names(), *own]
    for name in dict.fromkeys(names):
        if name not in known:
            raise ContractError(
                str(file), f"METADATA environments: {no_such('service', name, known)}"
            )
        try:
            if name != "filesystem":
                services[name] = _load(name, own[name]) if name in own else service_class(name)
        except ServiceError as error:
            raise ContractError(str(file), f"the service {error}") from error
    return services


def _own_files(folder: Path, source: Source) -> dict[str, Path]:
    # What a run would not store with the task could not be graded again.
    if not any(map(folder.is_relative_to, source.parts)):
        return {}
    files = {path.stem: path for path in folder.glob("[!_.]*.py")}
    files |= {path.parent.name: path for path in folder.glob("[!_.]*/__init__.py")}
    # A helper that fills an installed service may well be named after it.
    return {
        name: path
        for name, path in files.items()
        if name not in service_names() or re.search(rb"\bSERVICE\b", path.read_bytes())
    }


def _load(name: str, file: Path) -> type[Service]:
    if name in _RESERVED:
        raise ContractError(str(file), f"dayjob itself uses the name {name!r}. Rename the service.")
    service = getattr(fresh_module(file), "SERVICE", None)
    if not isinstance(service, type) or not issubclass(service, Service):
        raise TaskError(f"{file} offers no service. Set SERVICE to a subclass of Service.")
    if getattr(service, "name", None) != name:
        raise ContractError(str(file), f'a service is named as its file is. Set name = "{name}".')
    return service
