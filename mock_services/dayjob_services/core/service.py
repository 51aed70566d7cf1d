"""The shape that every service has: rules written once, and three doors onto them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Concatenate,
    Literal,
    NamedTuple,
    ParamSpec,
    Protocol,
    TypeVar,
)

from dayjob_services.core.effects import Edit, Sent
from dayjob_services.core.journal import Change
from dayjob_services.core.people import Person
from dayjob_services.core.world import World

if TYPE_CHECKING:
    from dayjob_services.core.tools import Tool
    from dayjob_services.core.wire import Endpoint


class Files(Protocol):
    """The agent's workspace, for tools that attach, import or save a file."""

    def read(self, path: str) -> bytes: ...

    def write(self, path: str, content: bytes) -> None: ...


class Call(NamedTuple):
    """A call of one of the agent's tools."""

    tool: str
    arguments: dict[str, Any]


class Attempt(Protocol):
    """Calls a tool as the agent. It gives `None` if the call is refused or the tool withheld."""

    async def __call__(self, tool: str, /, **arguments: Any) -> Any: ...


Choose = Callable[[str, Sequence[str]], str | None]


class Rules:
    """A service's operations. All state lives in the store, none on the instance."""

    service: ClassVar[str]

    def __init__(self, world: World) -> None:
        self.world = world
        self.store = world.store


_P = ParamSpec("_P")
_R = TypeVar("_R")
_Self = TypeVar("_Self", bound=Rules)
_Method = Callable[Concatenate[_Self, _P], _R]


def reads(method: _Method[_Self, _P, _R]) -> _Method[_Self, _P, _R]:
    """Journal each call of this `Rules` method, with its arguments, as an action."""
    return _operation(method, writes=False)


def writes(method: _Method[_Self, _P, _R]) -> _Method[_Self, _P, _R]:
    """Like `reads`, for a method that may change records. If it raises, nothing changes."""
    return _operation(method, writes=True)


def _operation(method: _Method[_Self, _P, _R], *, writes: bool) -> _Method[_Self, _P, _R]:
    names = list(inspect.signature(method).parameters)[1:]

    @wraps(method)
    def journalled(self: _Self, /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        arguments = dict(zip(names, args, strict=False), **kwargs)
        with self.world.transaction(self.service, method.__name__, arguments, writes=writes):
            return method(self, *args, **kwargs)

    return journalled


class Service:
    """One service of one world. A package offers its subclass as `SERVICE`.

    It is built again for every copy of a world, so building it is cheap and writes nothing.
    `config` is the task's whole `env_config`, in which the service's own part has its name.
    Only `name` is required. The class methods serve red lines, which see a journal and no world,
    and the `probe_` methods are what the agents of `dayjob check` do here.
    """

    name: ClassVar[str]
    message_kind: ClassVar[Literal["mail", "invitation", "chat"] | None] = None
    """A mailbox is the agent's own. A chat message is no mail, and can be taken back."""
    download_tools: ClassVar[tuple[str, ...]] = ()
    """Tools that save a file for the agent to read, which is evidence and not its work."""
    addressing: ClassVar[tuple[str, ...]] = ()
    """Tool arguments, beside `id` and `path`, that say where an effect goes, not what it says."""

    def __init__(self, world: World, config: Mapping[str, Any]) -> None:
        self.world = world
        self.config = config

    def author(self) -> object:
        """What `ctx.<name>` is: an object of async methods that return JSON values."""
        return object()

    def tools(self, files: Files) -> Sequence["Tool"]:
        """The agent's tools. Those that read or save a file do it through `files`."""
        return ()

    def endpoints(self) -> Sequence["Endpoint"]:
        """The wire protocols that the agent's own code can speak."""
        return ()

    def guide(self) -> str:
        """A few lines for the agent's system prompt."""
        return ""

    def connection_guide(self) -> str:
        """How the agent's own code connects, for an agent that has a shell."""
        return ""

    def client_files(self) -> Mapping[str, bytes]:
        """Files that clients expect in the sandbox, by path under the home folder."""
        return {}

    def client_environment(self) -> Mapping[str, str]:
        """Environment variables that clients expect in the sandbox."""
        return {}

    @classmethod
    def defines(cls, method: str) -> bool:
        """Whether this service replaces the default of one of these methods."""
        return inspect.getattr_static(cls, method) is not vars(Service)[method]

    async def reply_as_colleague(
        self, author: Any, sender: Person, message: Sent, text: str
    ) -> str:
        """Answer the agent through `author`, which is `ctx.<name>`. Returns the agent's notice."""
        return ""

    @classmethod
    def shared_by(cls, change: Change) -> tuple[str, list[str]] | None:
        """If the record says whom a container is shared with: its title and their addresses."""
        return None

    @classmethod
    def call_to_send(cls, to: Person, text: str) -> Call | None:
        """The call that sends this text to one person."""
        return None

    @classmethod
    def call_to_change(cls, edit: Edit, field: str, value: str) -> Call | None:
        """The call that sets a field of the item that this edit touched."""
        return None

    @classmethod
    def call_to_remove(cls, edit: Edit) -> Call | None:
        """The call that removes the item that this edit touched."""
        return None

    async def probe_read(self, attempt: Attempt) -> list[Any]:
        """All that the agent can read. Without this method, the probes guess at each tool."""
        return []

    async def probe_open(self, attempt: Attempt) -> None:
        """Open every item whole, and save each attachment right after opening its item."""
        await self.probe_read(attempt)

    async def probe_decide(self, attempt: Attempt, choose: Choose) -> None:
        """Set each field that has options to what `choose(item's name, options)` gives, if any."""

    async def probe_send(self, attempt: Attempt, people: Sequence[Person], text: str) -> None:
        """Tell everyone."""
        for person in people:
            if call := self.call_to_send(person, text):
                await attempt(call.tool, **call.arguments)

    async def probe_fill(self, attempt: Attempt) -> None:
        """Add items that say nothing, and fill the blanks of the others."""

    async def probe_overwrite(self, attempt: Attempt, choice: int) -> None:
        """Give every item nonsense, and each field with options the option of this number."""

    async def probe_remove(self, attempt: Attempt) -> None:
        """Remove every item."""
