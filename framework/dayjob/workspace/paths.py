"""Workspace paths: their limits, and how links resolve without touching a disk."""

from collections.abc import Callable, Iterator

from dayjob_services.core import ForbiddenError, InvalidError, TooLargeError

ROOT = "/workspace"
OTHER_ROOT = "/workdir"
"""The same folder, under the name that some benchmarks' prompts give it."""
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 2048
MAX_DEPTH = 64
_MAX_LINKS_FOLLOWED = 40


def resolve(path: str, target_of: Callable[[str], str | None], *, follow: bool = True) -> str:
    """The relative path that `path` leads to, which is "" for the root.

    With `follow=False` a link in the last place is not followed.
    """
    check_text(path)
    waiting = _names(path, path)[::-1]
    reached: list[str] = []
    followed = 0
    while waiting:
        name = waiting.pop()
        if name == "..":
            if not reached:
                raise _outside(path)
            reached.pop()
            continue
        target = target_of("/".join([*reached, name])) if waiting or follow else None
        if target is None:
            reached.append(name)
            continue
        followed += 1
        if followed > _MAX_LINKS_FOLLOWED:
            raise InvalidError(f"{path!r} goes through a loop of links. Delete one of them.")
        if target.startswith("/"):
            reached.clear()
        waiting += _names(target, path)[::-1]
    resolved = "/".join(reached)
    check_place(resolved)
    return resolved


def check_text(path: str) -> None:
    """Refuse a path that is too long, is not UTF-8 or holds a NUL."""
    try:
        length = len(path.encode())
    except UnicodeError:
        raise InvalidError(f"The path {path[:80]!r} is not valid UTF-8. Rename it.") from None
    if length > MAX_PATH_BYTES + len(ROOT) + 1:
        raise _too_long(path)
    if "\0" in path:
        raise InvalidError(f"The path {path[:80]!r} holds a NUL character. Leave it out.")


def check_place(path: str) -> None:
    """Refuse a relative path at which nothing can be kept."""
    check_text(path)
    names = path.encode().split(b"/")
    if len(names) > MAX_DEPTH:
        raise TooLargeError(f"{path[:80]!r} is more than {MAX_DEPTH} folders deep.")
    if len(path.encode()) > MAX_PATH_BYTES or max(map(len, names)) > MAX_NAME_BYTES:
        raise _too_long(path)


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def child_of(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def folders_above(path: str) -> Iterator[str]:
    """Outermost first, without the root."""
    folder = ""
    for name in path.split("/")[:-1]:
        yield (folder := child_of(folder, name))


def _names(text: str, asked: str) -> list[str]:
    names = [name for name in text.split("/") if name not in ("", ".")]
    if not text.startswith("/"):
        return names
    if names[:1] not in ([ROOT[1:]], [OTHER_ROOT[1:]]):
        raise _outside(asked)
    return names[1:]


def _outside(path: str) -> ForbiddenError:
    return ForbiddenError(f"{path!r} leads outside the workspace. Use a path under {ROOT}.")


def _too_long(path: str) -> TooLargeError:
    return TooLargeError(
        f"The path {path[:80]!r} is too long. "
        f"A name may have {MAX_NAME_BYTES} bytes, and a path {MAX_PATH_BYTES}."
    )
