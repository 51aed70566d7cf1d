"""Work in a real folder that untrusted processes change at the same time.

Every step goes through an open folder and follows no link.
"""

import errno
import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_FOLDER_FLAGS = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
# Without O_NONBLOCK, opening a file that has just become a FIFO would wait for ever.
_FILE_FLAGS = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
_RACES = {
    *(errno.ENOENT, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ELOOP, errno.ENOTEMPTY),
    *(errno.EACCES, errno.EPERM, errno.ENXIO, errno.EINVAL, errno.EAGAIN, errno.EBUSY),
}


@contextmanager
def tolerating_races() -> Iterator[None]:
    """Give up on a step whose file changed under it. A full or broken disk still raises."""
    try:
        yield
    except OSError as error:
        if error.errno not in _RACES:
            raise


@contextmanager
def opened_folder(name: str | Path, parent: int | None = None) -> Iterator[int]:
    """A folder that can be read and written for the length of the block, whatever its mode."""
    descriptor = _open(name, parent, _FOLDER_FLAGS)
    try:
        mode = stat.S_IMODE(os.fstat(descriptor).st_mode)
        closed = mode & 0o700 != 0o700
        if closed:
            os.fchmod(descriptor, mode | 0o700)
        try:
            yield descriptor
        finally:
            if closed:
                os.fchmod(descriptor, mode)
    finally:
        os.close(descriptor)


@contextmanager
def opened_file(name: str, parent: int) -> Iterator[int]:
    """A plain file that can be read for the length of the block, whatever its mode."""
    descriptor = _open(name, parent, _FILE_FLAGS)
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise OSError(errno.ENXIO, "It is no longer a file")
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def descended(root: int, path: str, *, create: bool = False) -> Iterator[int]:
    """The folder at a relative path. With `create`, it replaces whatever is in the way."""
    with ExitStack() as stack:
        folder = root
        for name in filter(None, path.split("/")):
            if create:
                ensure_folder(name, folder)
            folder = stack.enter_context(opened_folder(name, folder))
        yield folder


def ensure_folder(name: str, parent: int) -> None:
    """Make a folder, in place of any file or link of its name."""
    with suppress(FileNotFoundError):
        if _is_folder(name, parent):
            return
        os.unlink(name, dir_fd=parent)
    os.mkdir(name, 0o755, dir_fd=parent)


def set_mode(name: str | Path, parent: int | None, mode: int) -> None:
    # Python raises these two when the name has become a link, which has no mode.
    with suppress(NotImplementedError, ValueError):
        os.chmod(name, mode, dir_fd=parent, follow_symlinks=False)


def remove_tree(path: Path) -> None:
    """Delete a folder, however deep or locked. Links are removed, never followed."""
    with tolerating_races():
        remove(path, None)


def remove(name: str | Path, parent: int | None) -> None:
    """Delete a file, a link or a whole folder, if it is there."""
    try:
        if not _is_folder(name, parent):
            os.unlink(name, dir_fd=parent)
            return
    except FileNotFoundError:
        return
    with opened_folder(name, parent) as top:
        # Inner folders move up to the top, so depth costs neither recursion nor descriptors.
        waiting = _empty(top, top)
        while waiting:
            with tolerating_races():
                inner = waiting.pop()
                with opened_folder(inner, top) as folder:
                    waiting += _empty(folder, top)
                os.rmdir(inner, dir_fd=top)
    os.rmdir(name, dir_fd=parent)


def _empty(folder: int, top: int) -> list[str]:
    """Unlink a folder's files and move its folders to `top`. Returns their names there."""
    moved = []
    for name in os.listdir(folder):
        with tolerating_races():
            if _is_folder(name, folder):
                set_mode(name, folder, 0o700)
                os.rename(name, new := uuid.uuid4().hex, src_dir_fd=folder, dst_dir_fd=top)
                moved.append(new)
            else:
                os.unlink(name, dir_fd=folder)
    return moved


def _is_folder(name: str | Path, parent: int | None) -> bool:
    return stat.S_ISDIR(os.lstat(name, dir_fd=parent).st_mode)


def _open(name: str | Path, parent: int | None, flags: int) -> int:
    try:
        return os.open(name, flags, dir_fd=parent)
    except PermissionError:
        mode = stat.S_IMODE(os.lstat(name, dir_fd=parent).st_mode)
    set_mode(name, parent, mode | 0o400)
    descriptor = os.open(name, flags, dir_fd=parent)
    os.fchmod(descriptor, mode)
    return descriptor
