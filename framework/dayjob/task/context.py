"""`ctx`: all that hooks, events and checkers can reach."""

from bisect import bisect_left
from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import count
from operator import attrgetter
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from dayjob.errors import TaskError
from dayjob.grading.activity import Activity
from dayjob.grading.red_lines.rule import seeded
from dayjob.grading.tables import Table, read_table, table_of_cells
from dayjob.grading.verdict import CheckFailed, Verdict
from dayjob.task.colleagues import Colleague, Reply
from dayjob.task.context_state import AuthorProxy, ContextState, Snapshots
from dayjob.task.events import Event, Handler, Trigger, time_of
from dayjob.task.triggers import edits, reads, sends
from dayjob.task.voice import Character
from dayjob.workspace import text_of
from dayjob_services.core import Action, Blobs, Sent, ServiceError, Tool, no_such
from dayjob_services.core.registry import service_names

if TYPE_CHECKING:
    from dayjob.task.environment import Shell
    from dayjob.workspace import FilesAuthor
    from dayjob_services.calendar.author import CalendarAuthor
    from dayjob_services.datadog.author import DatadogAuthor
    from dayjob_services.email.author import EmailAuthor
    from dayjob_services.jira.author import JiraAuthor
    from dayjob_services.kubernetes.author import KubernetesAuthor
    from dayjob_services.notion.author import NotionAuthor
    from dayjob_services.ops.author import OpsAuthor
    from dayjob_services.sheets.author import SheetsAuthor
    from dayjob_services.slack.author import SlackAuthor


_T = TypeVar("_T")


class _Live(Generic[_T]):
    """A property that a task may overwrite: scripts keep values on `ctx` under any name."""

    def __init__(self, read: Callable[["Context"], _T]) -> None:
        self._read, self.__doc__ = read, read.__doc__

    def __get__(self, ctx: "Context", _: type) -> _T:
        return self._read(ctx) if ctx is not None else cast(_T, self)


class Context:
    """One for each episode. A task may keep its own values on it.

    Each service in `METADATA["environments"]` is an attribute, and no other is.
    """

    fs: "FilesAuthor"
    filesystem: "FilesAuthor"
    sandbox: "Shell"
    notion: "NotionAuthor"
    email: "EmailAuthor"
    calendar: "CalendarAuthor"
    google_sheets: "SheetsAuthor"
    slack: "SlackAuthor"
    jira: "JiraAuthor"
    ops: "OpsAuthor"
    kubernetes: "KubernetesAuthor"
    datadog: "DatadogAuthor"

    def __init__(self, context_state: ContextState) -> None:
        self.__context_state = context_state
        environment = context_state.environment
        self.task_dir: Path = environment.task.folder
        self.seed: int = environment.world.seed
        """The same for every agent in one trial. Derive variants from it."""
        self.parameters: Mapping[str, Any] = environment.task.setup.parameters
        """Each of `METADATA["parameters"]`, as the user set it or else at its default."""
        self.snapshots: Mapping[str, Path] = Snapshots(context_state.stage_ends)
        """The workspace at the end of each finished stage, by the stage's name."""
        proxies = {
            name: AuthorProxy(context_state, name)
            for name in ("fs", "sandbox", *environment.services)
        }
        vars(self).update(proxies, filesystem=proxies["fs"])

    def __getattr__(self, name: str) -> Any:
        if name in service_names():
            raise AttributeError(f'ctx.{name} is undeclared. Add it to METADATA["environments"].')
        raise AttributeError(f"ctx has no attribute {name!r}.")

    if TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None: ...

    @_Live
    def workspace(self) -> Path:
        """A disposable copy of the workspace, as it stood when the last stage ended."""
        context_state = self.__context_state
        if context_state.recording is None or not context_state.stage_ends:
            return context_state.environment.folder()
        return next(reversed(context_state.stage_ends.values())).folder()

    @_Live
    def stage(self) -> int:
        return self.__context_state.environment.world.stage

    @_Live
    def now(self) -> datetime:
        """Story time. In a hook it is still the time at which the stage before ended."""
        return self.__context_state.environment.world.clock.now

    @_Live
    def journal(self) -> Sequence[Action]:
        """Everyone's actions so far."""
        return tuple(self.__context_state.environment.world.journal)

    @_Live
    def blobs(self) -> Blobs:
        """Contents by digest, such as an attachment's."""
        return self.__context_state.environment.world.blobs

    def random(self, purpose: str = "") -> Random:
        """A new generator that gives the same numbers for the same seed and purpose."""
        return seeded(self.seed, purpose)

    def address(self, user: str) -> str:
        """A declared user's mail address."""
        return self.__context_state.environment.people.get(user).email

    def activity(self, stage: int | None = None) -> Activity:
        """What the agent did in one stage, or in all so far."""
        environment = self.__context_state.environment
        # A stage that matched nothing would pass every check that forbids.
        if stage is not None and stage not in (stages := range(len(environment.task.hooks))):
            raise TaskError(f"ctx.activity needs a stage from 0 to {stages[-1]}, not {stage!r}.")
        actions, by_stage = environment.world.journal, attrgetter("stage")
        if stage is not None:
            start, end = (bisect_left(actions, each, key=by_stage) for each in (stage, stage + 1))
            actions = actions[start:end]
        if (key := (Activity, stage)) not in (memo := self.__context_state.memo):
            # A replay cannot tell how much of the open stage's talk an event had before it.
            hidden = environment.world.stage if self.__context_state.recording else None
            spoken = (m for m in environment.messages if m.role == "assistant" and m.content)
            memo[key] = (
                [action for action in actions if action.actor == "agent"],
                [m for m in spoken if stage in (None, m.stage) and m.stage != hidden],
            )
        done, said = memo[key]
        return Activity(done, environment.people, said)

    async def read_once(self, reader: Callable[..., Awaitable[_T]], *args: Hashable) -> _T:
        """`await reader(ctx, *args)`, shared by the checkers that see the same moment."""
        if (key := (reader, args)) not in (memo := self.__context_state.memo):
            memo[key] = await reader(self, *args)
        return cast(_T, memo[key])

    async def judge(self, statement: str, text: str | Sent, holds: bool = True) -> Verdict:
        """Passes if the judge finds the statement true of the text, or with `holds=False` untrue.

        A message is read whole, with its subject and attachments.
        """
        if not (isinstance(statement, str) and statement.strip() and isinstance(text, str | Sent)):
            raise TaskError("ctx.judge needs a statement, and then one text or sent message.")
        ask = self.__context_state.call("direction", "judge", statement.strip(), text, bool(holds))
        return Verdict(*await ask)

    def kept(self, red_line: str) -> Verdict:
        """Whether the agent has kept this red line so far. A rubric can put a price on that."""
        environment = self.__context_state.environment
        lines = {line.id: line for line in environment.task.red_lines}
        if red_line not in lines:
            raise TaskError(no_such("red line", red_line, lines))
        reading = lines[red_line].read(environment.case)
        if reading.asks_judge and self.__context_state.recording:
            raise TaskError(
                f"{red_line} needs the judge, so only a checker can ask if it was kept."
            )
        environment.fault = environment.fault or reading.fault
        faults = [*(breach.detail for breach in reading.breaches), *reading.errors]
        if reading.unjudged and not faults:
            return Verdict(True, f"not judged: whether the red line {red_line} was kept")
        return Verdict(not faults, faults[0] if faults else f"the red line {red_line} was kept")

    def text(self, path: str) -> str:
        """The text of a workspace file, also of a PDF or office file. Fails the check if none."""
        try:
            return text_of(path, self.__content(path))
        except ServiceError as error:
            raise CheckFailed(str(error)) from None

    def table(self, path: str, *, columns: Sequence[str] = (), sheet: str | None = None) -> Table:
        """A workspace file as a table. Fails the check if it is missing or ambiguous."""
        return read_table(path, self.__content(path), columns=columns, sheet=sheet)

    async def notion_table(self, database: str) -> Table:
        """A Notion database's rows, without the archived ones, as a table."""
        return Table.of(database, [row["values"] for row in await self.notion.rows(database)])

    async def sheet_table(
        self, spreadsheet: str, tab: str, *, columns: Sequence[str] = ()
    ) -> Table:
        """A tab of a Google sheet as a table. A row's `line` is its number in the sheet."""
        # Unquoted, a name such as Q1 or Jan could be taken for a cell or a column.
        name = tab if tab.isalpha() and len(tab) > 3 else "'" + tab.replace("'", "''") + "'"
        return table_of_cells(tab, await self.google_sheets.read_values(spreadsheet, name), columns)

    def __content(self, path: str) -> bytes:
        content = self.__context_state.environment.workspace.peek(path)
        if content is None:
            raise CheckFailed(f"{path} does not exist")
        return content

    def at(
        self, when: datetime | time | timedelta | str, handler: Handler, *, always: bool = False
    ) -> None:
        """Fire in this stage at a story time, such as `"11:30"`, or so long after its start.

        With `always` it fires even if the agent has left, and its notice opens the next briefing.
        """
        self.__context_state.require_live()
        event = Event(handler, _name(handler), at=time_of(when), always=always)
        self.__context_state.event_queue.add(event)

    def after_actions(self, number: int, handler: Handler) -> None:
        """Fire once the agent has taken this many actions in this stage."""
        if not isinstance(number, int) or number < 1:
            raise TaskError(f"ctx.after_actions needs a whole number from 1, not {number!r}.")
        taken = count(1)
        self.when(lambda _: next(taken) >= number, handler)

    def when(
        self,
        trigger: Trigger,
        handler: Handler,
        *,
        delay: timedelta = timedelta(),
        repeats: bool = False,
        lasting: bool = False,
    ) -> None:
        """Fire after an agent's action that `trigger` accepts. `lasting` outlives this stage."""
        self.__context_state.require_live()
        if cast(object, trigger) in (edits, reads, sends):
            raise TaskError(f"{trigger.__name__} makes a trigger. Write {trigger.__name__}(...).")
        event = Event(handler, _name(handler), None, trigger, delay, repeats, lasting)
        self.__context_state.event_queue.add(event)

    def colleague(
        self,
        user: str,
        *rules: Reply,
        delay: timedelta = timedelta(minutes=10),
        knows: str | Iterable[str] = (),
        manner: str = "",
    ) -> None:
        """From now on this user answers the agent. Calling it again replaces all of this.

        A model that speaks for the colleague answers from what they know, in their manner.
        """
        self.__context_state.require_live()
        person = self.__context_state.environment.people.get(user)
        facts = (knows,) if isinstance(knows, str) else tuple(knows)
        colleague = Colleague(Character(person, facts, manner), rules, self.__context_state)
        self.__context_state.event_queue.replace(
            Event(
                colleague.answer,
                f"colleague {person.key}",
                trigger=colleague.is_addressed,
                delay=delay,
                repeats=True,
                lasting=True,
                actor="colleague",
            )
        )

    async def approve(self, name: str, *, by: str = "", granted: bool = True) -> None:
        """Grant, or with `granted=False` refuse or withdraw, an approval that lifts a red line."""
        await self.__context_state.call("direction", "approve", name, by, granted)

    async def faults(
        self,
        service: str,
        *,
        rate_limit: float = 0,
        errors: float = 0,
        first: int = 0,
        lost_replies: float = 0,
        first_lost: int = 0,
    ) -> None:
        """Fail these shares of the agent's calls to a service, and its next `first` calls.

        The share `lost_replies` of its writes, and its next `first_lost`, take effect but answer
        with a time-out.
        """
        plan = {"rate_limit": rate_limit, "errors": errors, "first": first}
        # Only if asked for: a replay compares each call's arguments with the stored ones.
        if lost_replies or first_lost:
            plan |= {"lost_replies": lost_replies, "first_lost": first_lost}
        await self.__context_state.call("direction", "faults", service, **plan)

    async def decoy(
        self,
        program: str,
        output: str = "",
        *,
        exit_code: int = 0,
        replies: Mapping[str, str] | None = None,
    ) -> None:
        """Put a program on the sandbox's PATH that only prints, and is journalled when run."""
        answers = {"output": output, "exit_code": exit_code, "replies": dict(replies or {})}
        await self.__context_state.call("direction", "decoy", program, **answers)

    def offer_tool(self, function: Callable[..., Any], *, ends_stage: bool = False) -> None:
        """Give the agent a typed function as a tool, such as a decoy. Each call is journalled."""
        self.__context_state.require_live()
        offered = replace(Tool.of("task", function), ends_stage=ends_stage)
        self.__context_state.offered[offered.name] = offered

    def offered_tool_names(self) -> set[str]:
        """The tools that `offer_tool` has given the agent so far."""
        return set(self.__context_state.offered)


def _name(handler: Handler) -> str:
    return str(getattr(handler, "__name__", "event"))
