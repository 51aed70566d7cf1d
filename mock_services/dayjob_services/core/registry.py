"""Find a service by its environment name: a folder of this package, or an entry point."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from dayjob_services.core.errors import NotFoundError, UnavailableError, no_such
from dayjob_services.core.service import Service

_GROUP = "dayjob.services"


@cache
def _locations() -> dict[str, str]:
    named = {entry.name: entry.value for entry in entry_points(group=_GROUP)}
    folders = {
        module.name: f"dayjob_services.{module.name}:SERVICE"
        for module in pkgutil.iter_modules([str(Path(__file__).parents[1])])
        if module.ispkg and module.name != "core"
    }
    return {name: place for name, place in folders.items() if place not in named.values()} | named


def service_names() -> list[str]:
    """The built-in and installed services."""
    return sorted(_locations())


def service_class(name: str) -> type[Service]:
    """Import a service. Raises a `ServiceError` if it is unknown or does not load."""
    if name not in _locations():
        raise NotFoundError(no_such("service", name, service_names()))
    module, _, attribute = _locations()[name].partition(":")
    try:
        found: type[Service] = getattr(import_module(module), attribute or "SERVICE")
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise UnavailableError(f"{name} does not load: {cause}") from error
    return found
