"""What went wrong in a piece of task code, in a form that nobody has to parse."""

import traceback
from pathlib import Path
from typing import Literal

from msgspec import Struct

from dayjob.errors import TaskError
from dayjob.threads import HungError
from dayjob_services.core import UnknownUserError, storable
from dayjob_services.core.registry import service_names

_OUR_CODE = str(Path(__file__).parents[1])

Mistake = Literal["undeclared_service", "other"]


class Failure(Struct, frozen=True, omit_defaults=True):
    """`line` says what went wrong, and ends `trace`, which starts in the task's code.

    `exception` is the name of the class that was raised, and `name` the attribute, variable or
    module that it found missing. Code that `hung` raised nothing. A `mistake` is wrong in the
    code itself, whatever the agent did.
    """

    line: str
    trace: str = ""
    exception: str = ""
    name: str = ""
    hung: bool = False
    mistake: Mistake | None = None

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        """Describe an exception that came out of task code."""
        if isinstance(error, HungError):
            return storable(cls(f"It {error}.", f"{error.stack}It {error}.", hung=True))
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename.startswith(_OUR_CODE):
            frames = frames.tb_next
        trace = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
        missing = error.name if isinstance(error, AttributeError | NameError | ImportError) else ""
        name, mistake = missing or "", _mistake_in(error)
        return storable(cls(last_line(trace), trace, type(error).__name__, name, mistake=mistake))

    @classmethod
    def of_trace(cls, trace: str) -> "Failure":
        """A failure of which only the traceback was kept."""
        return storable(cls(last_line(trace), trace))


def _mistake_in(error: BaseException) -> Mistake | None:
    # These import this module.
    from dayjob.task.context import Context
    from dayjob.task.context_state import AuthorProxy

    owner, name = (error.obj, error.name) if isinstance(error, AttributeError) else (None, None)
    if isinstance(owner, Context) and name in service_names():
        return "undeclared_service"
    always = isinstance(error, NameError | ImportError | TaskError | UnknownUserError)
    return "other" if always or isinstance(owner, AuthorProxy) else None


def last_line(text: str) -> str:
    """For showing a long error in one line. Decide nothing by it."""
    return text.rstrip().rpartition("\n")[2]
