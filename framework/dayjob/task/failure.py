"""What went wrong in a piece of task code, in a form that nobody has to parse."""

import traceback
from pathlib import Path

from msgspec import Struct

from dayjob.grading.rubric import storable
from dayjob.threads import HungError

_OUR_CODE = str(Path(__file__).parents[1])


class Failure(Struct, frozen=True, omit_defaults=True):
    """`line` says what went wrong, and ends `trace`, which starts in the task's code.

    `exception` is the name of the class that was raised, and `name` the attribute, variable or
    module that it found missing. Code that `hung` raised nothing.
    """

    line: str
    trace: str = ""
    exception: str = ""
    name: str = ""
    hung: bool = False

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        """Describe an exception that came out of task code."""
        if isinstance(error, HungError):
            return cls(f"It {error}.", storable(f"{error.stack}It {error}."), hung=True)
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename.startswith(_OUR_CODE):
            frames = frames.tb_next
        trace = storable("".join(traceback.format_exception(type(error), error, frames)).rstrip())
        missing = error.name if isinstance(error, AttributeError | NameError | ImportError) else ""
        return cls(last_line(trace), trace, type(error).__name__, storable(missing or ""))

    @classmethod
    def of_trace(cls, trace: str) -> "Failure":
        """A failure of which only the traceback was kept."""
        return cls(last_line(storable(trace)), storable(trace))


def last_line(text: str) -> str:
    """For showing a long error in one line. Decide nothing by it."""
    return text.rstrip().rpartition("\n")[2]
