"""Tells task code that lacks a package from code that the agent's own code or files broke."""

import dis
import importlib
import re
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType

from dayjob.errors import MissingExtraError, MissingPackageError

_OUR_CODE = Path(__file__).parents[1]
_WORKSPACE_COPY = re.compile(r"/dayjob-[^/]+/workspace\b")


def missing_package(error: BaseException, task_folder: Path) -> MissingPackageError | None:
    """What to install, if this error of task code comes from a package that is missing.

    A module that the agent chose or was to write is none: it could void a score with that.
    """
    if isinstance(error, MissingExtraError):
        return MissingPackageError(str(error))
    # Libraries such as pandas reword the error of an optional import.
    cause = error.__cause__ or error.__context__
    missing = error if isinstance(error, ModuleNotFoundError) else cause
    if not (isinstance(error, ImportError) and isinstance(missing, ModuleNotFoundError)):
        return None
    steps = [*_steps(error), *([] if missing is error else _steps(missing))]
    if not (missing.name and steps and _is_written_out(missing.name, steps)):
        return None
    if not all(_is_trusted(step, task_folder) for step in steps):
        return None
    if is_own_module(missing.name, task_folder):
        advice = "Import it at the top of the file, with `from . import`."
        return MissingPackageError(f"{missing.name} is the task's own. {advice}", missing.name)
    return MissingPackageError(
        f"The task imports {missing.name}, which is not installed. Install its package, "
        f"probably with: pip install {missing.name.partition('.')[0]}",
        missing.name,
    )


def is_own_module(name: str, task_folder: Path) -> bool:
    """Whether the name means a file of the task, so that installing a namesake would be wrong."""
    first = name.partition(".")[0]
    return not first.isidentifier() or (task_folder / f"{first}.py").is_file()


def has_workspace_on_path() -> bool:
    """Whether an import could now mean a module that the agent was to write."""
    return any(_WORKSPACE_COPY.search(str(each)) for each in sys.path)


def _steps(error: BaseException) -> Iterator[TracebackType]:
    step = error.__traceback__
    while step:
        if not step.tb_frame.f_code.co_filename.startswith("<frozen "):
            yield step
        step = step.tb_next


def _is_written_out(module: str, steps: list[TracebackType]) -> bool:
    """Whether code names the module, as opposed to data such as a pickle."""
    last = steps[-1].tb_frame.f_code
    if last is importlib.import_module.__code__:
        names = (each for step in steps for each in step.tb_frame.f_code.co_consts)
        return any(f"{name}.".startswith(f"{module}.") for name in names)
    return dis.opname[last.co_code[steps[-1].tb_lasti]] == "IMPORT_NAME"


def _is_trusted(step: TracebackType, task_folder: Path) -> bool:
    code = step.tb_frame.f_code
    file = Path(code.co_filename)
    if file.is_relative_to(task_folder):
        moves_path = {"sys", "path"} <= set(code.co_names)
        return not (moves_path or has_workspace_on_path())
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return any(map(file.is_relative_to, [str(_OUR_CODE), *libraries]))
