"""What a sandbox sees of the host, as bubblewrap's arguments. Whatever is not listed is absent."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

WORKSPACE = Path("/workspace")
HOME = Path("/root")
PROGRAMS = Path("/opt/bin")
SUPERVISOR = Path(__file__).with_name("supervisor.py")

_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64")
# Not the whole of /etc, which can hold the host's keys and the passwords of its proxies.
_SETTINGS = (
    "alternatives",
    "fonts",
    "ImageMagick-*",
    "java-*",
    "ld.so.cache",
    "libreoffice",
    "mime.types",
    "os-release",
    "protocols",
    "services",
)
# Not the whole prefix, which can be a project's own folder.
_PYTHON_PARTS = ("bin", "lib", "lib64", "pyvenv.cfg")
_MOVED_PREFIX = Path("/opt/python")
_ISOLATION = (
    "--unshare-all --unshare-user --uid 0 --gid 0 --hostname workstation --as-pid-1 "
    "--die-with-parent --new-session --clearenv --cap-drop ALL "
    # The supervisor gives these up before it runs a command.
    "--cap-add CAP_NET_BIND_SERVICE --cap-add CAP_SYS_ADMIN "
    "--proc /proc --dev /dev --tmpfs /dev/shm --tmpfs /tmp --tmpfs /root --symlink ../tmp /var/tmp "
    "--symlink workspace /workdir"
)


def python_programs() -> Path:
    """Where the sandbox has this Python's `bin` folder."""
    prefix = Path(sys.prefix)
    return (_MOVED_PREFIX if prefix.is_relative_to(WORKSPACE) else prefix) / "bin"


def confining_arguments(
    hidden: Iterable[Path], more: Mapping[Path, Path] | None = None
) -> list[str]:
    """The namespaces and the read-only system with `more` places, less the `hidden` paths."""
    links, system = _system()
    shown = {**system, **(more or {})}
    masks = _masks([*_always_hidden(), *(path.resolve() for path in hidden)], shown)
    arguments = [*_ISOLATION.split(), *links]
    # Parents first, so that a virtual environment shows through its masked checkout.
    for place in sorted({*shown, *masks}):
        if place in shown:
            arguments += ["--ro-bind", str(shown[place]), str(place)]
        elif masks[place].is_dir():
            arguments += ["--tmpfs", str(place)]
        else:
            arguments += ["--ro-bind", "/dev/null", str(place)]
    for place, source in masks.items():
        if source.is_dir():
            arguments += ["--remount-ro", str(place)]
    return arguments


def supervisor_arguments() -> list[str]:
    """The end of bubblewrap's command line."""
    script = "/run/supervisor.py"
    python = python_programs() / Path(sys.executable).name
    # The host's root user could change kernel settings through a writable /proc.
    sealed = [word for place in ("/proc", "/dev", "/") for word in ("--remount-ro", place)]
    return ["--ro-bind", str(SUPERVISOR), script, *sealed, str(python), "-I", "-S", script, "init"]


@cache
def _system() -> tuple[list[str], dict[Path, Path]]:
    """The arguments that make links, and the host's path for each place that is shown."""
    links: list[str] = []
    shown: dict[Path, Path] = {}
    for path in (Path("/", name) for name in _SYSTEM):
        if path.is_symlink():
            links += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            shown[path] = path
    settings = (path for pattern in _SETTINGS for path in Path("/etc").glob(pattern))
    shown |= {path: path.resolve() for path in settings if path.exists()}
    prefixes = {python_programs().parent: Path(sys.prefix)}
    for prefix in (Path(sys.base_prefix), *_linked_prefixes(Path(sys.executable))):
        if not prefix.is_relative_to(WORKSPACE):
            prefixes[prefix] = prefix
    for place, prefix in prefixes.items():
        for part in _PYTHON_PARTS:
            if (place / part).parts[1] not in _SYSTEM and (prefix / part).exists():
                shown[place / part] = (prefix / part).resolve()
    # A virtual environment inside a system folder must outlast the mask on its checkout.
    for part in _PYTHON_PARTS:
        path = Path(sys.prefix, part)
        if sys.prefix != sys.base_prefix and path.parts[1] in _SYSTEM and path.exists():
            shown[path.resolve()] = path.resolve()
    return links, shown


def _linked_prefixes(program: Path) -> Iterator[Path]:
    yield program.resolve().parent.parent
    while program.is_symlink():
        program = program.parent / program.readlink()
        if program.parent.name == "bin" and ".." not in program.parts:
            yield program.parent.parent


@cache
def _always_hidden() -> list[Path]:
    paths = [Path.home(), Path(tempfile.gettempdir()), Path(".env")]
    for package in ("dayjob", "dayjob_services", "dayjob_tasks"):
        if spec := find_spec(package):
            paths += map(Path, spec.submodule_search_locations or ())
    if Path(__file__).parents[2].name == "framework":
        paths.append(Path(__file__).parents[3])
    return [path.resolve() for path in paths]


def _masks(hidden: Iterable[Path], shown: dict[Path, Path]) -> dict[Path, Path]:
    """The host's path for each place that would show something hidden."""
    masks = {}
    for path in hidden:
        for place, source in shown.items():
            inside = source.parts == path.parts[: len(source.parts)]
            if inside and path.exists() and (mask := place / path.relative_to(source)) not in shown:
                masks[mask] = path

    def covered(mask: Path) -> bool:
        return next(above for above in mask.parents if above in shown or above in masks) in masks

    return {mask: path for mask, path in masks.items() if not covered(mask)}
