"""Finds the faults of this machine that task code caught, so that they cannot become a verdict."""

import ast
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

from dayjob.episode.missing_packages import has_workspace_on_path, missing_package
from dayjob.errors import GradingError
from dayjob_services.core.limited import HelperError, noting_lost_helpers

_T = TypeVar("_T")
_current: ContextVar["FaultWatch | None"] = ContextVar("fault_watch", default=None)


class FaultWatch:
    """Watches one run of a piece of task code."""

    def __init__(self, task_folder: Path) -> None:
        self._folder = task_folder
        self._lost: list[HelperError] = []
        self._imports: list[ImportError] = []

    async def run(self, code: Callable[[], Awaitable[_T]]) -> _T:
        """Await the code, on the thread that is to run it."""
        if _LastFinder not in sys.meta_path:
            sys.meta_path.append(_LastFinder)
        token, tracer = _current.set(self), sys.gettrace()
        try:
            with noting_lost_helpers(self._lost):
                return await code()
        finally:
            if sys.gettrace() is _trace_no_call:
                sys.settrace(tracer)
            _current.reset(token)

    def fault(self, raised: BaseException | None, *, packages: bool) -> GradingError | None:
        """What the machine did to the code, which ended by itself or with `raised`."""
        if lost := raised if isinstance(raised, HelperError) else next(iter(self._lost), None):
            return GradingError(str(lost))
        caught = [each for each in self._imports if each is not raised and _was_fatal(each)]
        for error in filter(None, (raised, *caught)) if packages else ():
            if missing := missing_package(error, self._folder):
                return missing
        return None

    def follow_exceptions(self, frame: FrameType | None) -> None:
        """Tracing is slow, so it begins only when a module was not found."""
        while frame:
            if Path(frame.f_code.co_filename).is_relative_to(self._folder):
                frame.f_trace, frame.f_trace_lines = self._trace, False
                sys.settrace(_trace_no_call)
            frame = frame.f_back

    def _trace(self, frame: FrameType, event: str, details: Any) -> Any:
        if event == "exception" and isinstance(details[1], ImportError):
            self._imports.append(details[1])
        return self._trace


class _LastFinder:
    """Is asked only for the modules that no other finder has."""

    @staticmethod
    def find_spec(*_: object, **__: object) -> None:
        if (watch := _current.get()) and not has_workspace_on_path():
            watch.follow_exceptions(sys._getframe())


def _trace_no_call(*_: object) -> None:
    return None


def _was_fatal(error: ImportError) -> bool:
    """Whether the code that caught this had no way to do without the package."""
    if (step := error.__traceback__) is None:
        return False
    with suppress(OSError, SyntaxError):
        tree = ast.parse(Path(step.tb_frame.f_code.co_filename).read_bytes())
        around = [
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.Try)
            and node.lineno <= step.tb_lineno <= (node.body[-1].end_lineno or 0)
        ]
        for handler in (each for node in reversed(around) for each in node.handlers):
            caught = ast.unparse(handler.type) if handler.type else "Exception"
            is_meant = "ImportError" in caught or "ModuleNotFoundError" in caught
            if is_meant or "Exception" in caught:
                return _gives_up(handler, is_meant)
    return False


def _gives_up(handler: ast.ExceptHandler, is_meant: bool) -> bool:
    """A handler that imports something else, or is meant for this and works on, is a fallback."""
    if any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(handler)):
        return False
    last = handler.body[-1]
    if not isinstance(last, ast.Return):
        return not is_meant or isinstance(last, ast.Raise)
    calls = (ast.unparse(node.func) for node in ast.walk(last) if isinstance(node, ast.Call))
    return not is_meant or all(name.endswith("Verdict") or name == "str" for name in calls)
