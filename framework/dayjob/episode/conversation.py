"""An episode's transcript, and what the framework itself says in it."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec

from dayjob.llm.chat_request import chat_tools
from dayjob.llm.transcript import Message
from dayjob.task.environment import Environment
from dayjob_services.core import Tool, World, decode_text
from dayjob_services.core.jsonable import jsonable

PERSONA_FILES = ("IDENTITY.md", "SOUL.md", "AGENTS.md", "TOOLS.md", "USER.md")

ENDING_THE_DAY = "answer without calling a tool"
_ROLE = f"""\
You work in an office, over one or more days, through the tools you are given. Each day begins \
with a briefing. Things change while you are away, and nobody may tell you. When the day's work \
is done, {ENDING_THE_DAY}: that ends the day."""
_FILES = "Your files are in /workspace, and stay there from day to day."
_RESTARTED = (
    "The machine was restarted. /workspace is as you left it, but /tmp is empty and background "
    "processes have ended."
)
FORGETTING = (
    "Each day begins a new conversation: you remember nothing of earlier days, and tomorrow you "
    "will remember nothing of today. Only what is in the office stays."
)
KEEPING_NOTES = "So keep notes in your workspace, and look there for those of earlier days."


class Conversation:
    def __init__(self, world: World) -> None:
        self.messages: list[Message] = []
        self._world = world

    def add(self, message: Message) -> Message:
        world = self._world
        message.stage, message.turn = world.stage, world.turn
        message.time = world.clock.now.isoformat()
        try:
            msgspec.json.encode(message)
        except (TypeError, UnicodeError, RecursionError):
            message = msgspec.convert(jsonable(message, world.blobs), Message)
        self.messages.append(message)
        return message

    def tell(self, *paragraphs: str, tools: Sequence[Tool] = ()) -> str:
        """Speak to the agent, with the story time in front. `tools` are stored for exports."""
        text = _join([f"[{spoken_time(self._world.clock.now)}]", *paragraphs])
        digest = self._world.blobs.put(msgspec.json.encode(chat_tools(tools))) if tools else None
        return self.add(Message(role="user", content=text, tools=digest)).content

    def tell_of_restart(self) -> None:
        """A resumed episode has a new sandbox, which an agent that used the old one must know."""
        if any(each.actor == "agent" and each.service == "shell" for each in self._world.journal):
            self.tell(_RESTARTED)

    def begin(self, environment: Environment, tools: Iterable[str]) -> None:
        """The system prompt. It speaks only of tools that the agent has."""
        names = set(tools)
        guides = [
            _FILES if "read_file" in names else "",
            *(service.guide() for service in environment.services.values()),
            environment.terminal.guide() if "shell" in names else "",
        ]
        personas = [
            f"# {name}\n\n{decode_text(content)}"
            for name in PERSONA_FILES
            if (content := environment.workspace.peek(name))
        ]
        self.add(Message(role="system", content=_join([_ROLE, *guides, *personas])))


def spoken_time(time: datetime) -> str:
    return f"{time:%A} {time.isoformat(sep=' ', timespec='minutes')}"


def _join(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(stripped for each in paragraphs if (stripped := each.strip()))
