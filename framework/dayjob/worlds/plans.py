"""Makes a job's plan once for each variant, however many episodes play it."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

_P = ParamSpec("_P")
_Plan = TypeVar("_Plan")
_KEPT_UNUSED = 2


def planned_once(make: Callable[_P, _Plan]) -> Callable[_P, _Plan]:
    """Equal arguments give the same object, for as long as it is in use or one of the last two.

    The object is of a class of your own, and nothing may change it afterwards.
    """
    in_use: WeakValueDictionary[Hashable, _Plan] = WeakValueDictionary()
    latest: deque[_Plan] = deque(maxlen=_KEPT_UNUSED)
    lock = Lock()

    @wraps(make)
    def plan(*args: _P.args, **kwargs: _P.kwargs) -> _Plan:
        key = args, *sorted(kwargs.items())
        if (made := in_use.get(key)) is None:
            with lock:
                if (made := in_use.get(key)) is None:
                    made = in_use[key] = make(*args, **kwargs)
                    latest.append(made)
        return made

    return plan
