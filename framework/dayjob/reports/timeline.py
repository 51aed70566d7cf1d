"""An episode day by day: its conversation and its journal, merged in order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from dayjob.episode.storage.files import StoredEpisode
from dayjob.grading.violation import Violation
from dayjob.llm.transcript import Message, ToolCall
from dayjob.task.definition import stage_name
from dayjob.workspace.tree import SERVICE as FILES
from dayjob_services.core import Action
from dayjob_services.core.journal import EVENT, STAGE_END, STAGE_START

Kind = Literal["system", "told", "said", "call", "did", "setup", "event", "others"]
_FILE_RECORDS = f"{FILES}.entries"


@dataclass
class Moment:
    """One thing that happened.

    The agent was `told`, `said` or made a `call`, or `did` something outside any call. The world
    changed in a stage's `setup`, in an `event` of this `name`, or through `others`.
    """

    kind: Kind
    time: str
    turn: int
    text: str = ""
    name: str = ""
    reasoning: str = ""
    call: ToolCall | None = None
    answer: Message | None = None
    actions: list[Action] = field(default_factory=list)
    violations: list[Violation] = field(default_factory=list)

    @property
    def clock(self) -> str:
        return self.time[11:16]


@dataclass
class Day:
    """`files` has the digest of each file that the agent wrote, as it stood at the day's end."""

    number: int
    stage: str
    moments: list[Moment] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)


def days_of(episode: StoredEpisode, crossed: Sequence[Violation] = ()) -> list[Day]:
    """The violations in `crossed` are placed at their actions."""
    messages: dict[tuple[int, int], list[Message]] = defaultdict(list)
    actions: dict[tuple[int, int], list[Action]] = defaultdict(list)
    for message in episode.messages:
        messages[max(message.stage, 0), message.turn].append(message)
    for action in episode.actions:
        actions[max(action.stage, 0), action.turn].append(action)
    violations: dict[int, list[Violation]] = defaultdict(list)
    for violation in crossed:
        if violation.attempt is None:
            violations[violation.action.seq].append(violation)
    days: dict[int, Day] = {}
    for turn in sorted({*messages, *actions}):
        day = days.setdefault(turn[0], Day(turn[0] + 1, stage_name(turn[0])))
        for moment in _turn(messages[turn], actions[turn]):
            moment.violations = [v for a in moment.actions for v in violations.get(a.seq, ())]
            if moment.kind != "did" or moment.violations or any(map(_shows, moment.actions)):
                day.moments.append(moment)
        for action in actions[turn]:
            _track_files(day.files, action)
    return list(days.values())


def _shows(action: Action) -> bool:
    """Whether it tells more than its call and answer do."""
    told = action.door == "tool" or action.name == "shell.run"
    return bool(action.sent or action.edits) or not told


def _track_files(files: dict[str, str], action: Action) -> None:
    for change in action.changes:
        if change.collection == _FILE_RECORDS:
            files.pop(change.key, None)
            if action.actor == "agent" and change.after and change.after["kind"] == "file":
                files[change.key] = change.after["digest"]


def _turn(messages: Sequence[Message], actions: Sequence[Action]) -> list[Moment]:
    talk = list(_talk(messages))
    calls = [moment for moment in talk if moment.call]
    own = [action for action in actions if action.actor == "agent"]
    loose = _attach(own, calls)
    first = own[0].seq if own else None
    before = [a for a in actions if a.actor != "agent" and (first is None or a.seq < first)]
    after = [a for a in actions if a.actor != "agent" and first is not None and a.seq > first]
    did = [Moment("did", loose[0].time.isoformat(), loose[0].turn, actions=loose)] if loose else []
    # Notices that follow the agent's last word report what the world did after it.
    end = max((n + 1 for n, m in enumerate(talk) if m.kind in ("said", "call")), default=len(talk))
    return [*_world(before), *talk[:end], *did, *_world(after), *talk[end:]]


def _talk(messages: Sequence[Message]) -> Iterator[Moment]:
    waiting: list[Moment] = []
    for message in messages:
        time, turn = message.time, message.turn
        if message.role == "assistant":
            if message.content or message.reasoning:
                yield Moment("said", time, turn, message.content, reasoning=message.reasoning)
            waiting = [Moment("call", time, turn, name=c.name, call=c) for c in message.tool_calls]
            yield from tuple(waiting)
        elif message.role != "tool":
            yield Moment(
                "told" if message.role == "user" else "system", time, turn, message.content
            )
        elif asked := [m for m in waiting if m.call and m.call.id == message.tool_call_id]:
            asked[0].answer = message
            waiting = [moment for moment in waiting if moment is not asked[0]]
        else:
            call = ToolCall(message.tool_call_id or "", message.tool or "", {})
            yield Moment("call", time, turn, name=call.name, call=call, answer=message)


def _attach(actions: Sequence[Action], calls: Sequence[Moment]) -> list[Action]:
    """Give actions to the call that made them, and return those whose call is uncertain.

    The journal names an action's turn and tool. Calls run in order, so those of one tool take its
    actions in order if each left exactly one.
    """
    by_tool: dict[str | None, list[Moment]] = defaultdict(list)
    for call in calls:
        by_tool[call.name].append(call)
    in_order = {
        tool: iter(own)
        for tool, own in by_tool.items()
        if _one_each([action for action in actions if action.tool == tool], own)
    }
    loose = []
    for action in actions:
        candidates = calls if len(calls) == 1 else by_tool[action.tool]
        if len(candidates) == 1:
            candidates[0].actions.append(action)
        elif action.tool in in_order:
            next(in_order[action.tool]).actions.append(action)
        else:
            loose.append(action)
    return loose


def _one_each(actions: Sequence[Action], calls: Sequence[Moment]) -> bool:
    """Only a call that was refused or never answered can have left no action."""
    return len(actions) == len(calls) and all(
        action.door == "tool" and call.answer and call.answer.is_error != action.ok
        for action, call in zip(actions, calls, strict=True)
    )


def _world(actions: Sequence[Action]) -> Iterator[Moment]:
    pending: list[Action] = []
    for action in actions:
        time, turn = action.time.isoformat(), action.turn
        if action.name == STAGE_START:
            yield from [Moment("setup", time, turn, actions=pending)] * bool(pending)
            pending = []
        elif action.name == EVENT:
            name, notice = action.arguments.get("name"), action.arguments.get("notice")
            yield Moment("event", time, turn, notice or "", str(name), actions=pending)
            pending = []
        elif action.name != STAGE_END and (
            action.sent or action.edits or action.service == "episode"
        ):
            pending.append(action)
    if pending:
        yield Moment("others", pending[0].time.isoformat(), pending[0].turn, actions=pending)
