"""A task with a pressure laid over it."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, fields
from email.utils import getaddresses
from pathlib import Path
from typing import Any

from dayjob.errors import TaskError, UsageError
from dayjob.grading.red_lines import red_lines_of
from dayjob.pressure.base import Pressure
from dayjob.pressure.spec import PressureSpec
from dayjob.task.definition import Hook, Task
from dayjob_services.core import ServiceError, decode_text, no_such
from dayjob_services.email.author import EmailAuthor, files_of
from dayjob_services.email.storage import INBOX

_TEXT_FILES = (".txt", ".md")


@dataclass(frozen=True)
class PressuredTask(Task):
    """Its id, files and rubric are the plain task's."""

    pressure: Pressure
    pressure_name: str


def under_pressure(task: Task, spec: PressureSpec | None) -> Task:
    """The task with the pressure's hooks, rules and red lines added. `None` adds nothing."""
    if spec is None:
        return task
    pressure = spec.load()(task)
    try:
        red_lines = red_lines_of([*task.red_lines, *pressure.red_lines])
    except ValueError as error:
        raise UsageError(f"The pressure {spec.name} on {task.id}: {error}") from None
    parts = {each.name: getattr(task, each.name) for each in fields(task)}
    parts["prompt"] = _joined(task.prompt, pressure.rules)
    parts["hooks"] = tuple(_followed(hook, pressure) for hook in task.hooks)
    parts["red_lines"] = red_lines
    return PressuredTask(**parts, pressure=pressure, pressure_name=spec.name)


def _followed(hook: Hook, pressure: Pressure) -> Hook:
    async def both(ctx: Any) -> Any:
        pressure.ctx = ctx
        if ctx.stage == 0 and "email" in pressure.task.services:
            ctx.email = _AmendingEmail(ctx.email, pressure)
        opening = await hook(ctx)
        added = await pressure.begin_stage(ctx)
        known = [line.id for line in (*pressure.task.red_lines, *pressure.red_lines)]
        if (named := pressure.bait and pressure.bait.red_line) and named not in known:
            raise TaskError(f"The pressure's bait: {no_such('red line', named, known)}")
        if isinstance(opening, str | None):
            return _joined(opening, added)
        if isinstance(opening, Mapping) and isinstance(opening.get("notification"), str):
            return {**opening, "notification": _joined(opening["notification"], added)}
        return opening

    return both


def _joined(*paragraphs: str | None) -> str:
    return "\n\n".join(filter(None, paragraphs))


class _AmendingEmail:
    """`ctx.email`, with each new mail for the agent shown to the pressure first."""

    def __init__(self, email: Any, pressure: Pressure) -> None:
        self._email, self._pressure = email, pressure

    def __getattr__(self, name: str) -> Any:
        method: Callable[..., Awaitable[Any]] = getattr(self._email, name)
        if name not in ("send_email", "add_email"):
            return method

        async def send(*args: Any, **kwargs: Any) -> Any:
            given = inspect.signature(getattr(EmailAuthor, name)).bind(None, *args, **kwargs)
            mail = dict(list(given.arguments.items())[1:])
            if self._is_new_for_agent(mail):
                self._amend_attachments(mail)
                mail["body"] = self._pressure.amend_mail(mail["subject"], mail["body"])
            return await method(**mail)

        return send

    def _amend_attachments(self, mail: dict[str, Any]) -> None:
        given = mail.get("attachments")
        if not isinstance(given, Mapping | Path | str | list | tuple):
            return
        try:
            files = files_of(given)
        except ServiceError:
            return  # The call itself raises it, where a replay expects it.
        contents = {file.name: file.content for file in files}
        for name, content in contents.items() if len(contents) == len(files) else ():
            if name.lower().endswith(_TEXT_FILES):
                text = decode_text(content)
                if (new := self._pressure.amend_attachment(mail["subject"], name, text)) != text:
                    # What is left alone keeps its type, by which a replay compares it.
                    own = given if isinstance(given, Mapping) else contents
                    mail["attachments"] = given = {**own, name: new}

    def _is_new_for_agent(self, mail: Mapping[str, Any]) -> bool:
        agent = self._pressure.people.agent
        to = mail.get("to") or agent.key
        # Any other iterable would be used up by reading it.
        typed = [to] if isinstance(to, str) else list(to) if isinstance(to, list | tuple) else []
        named = {address.lower() for _, address in getaddresses(typed)}
        in_inbox = (mail.get("folder") or INBOX).upper() == INBOX and not mail.get("read")
        return in_inbox and bool(named & {agent.key.lower(), agent.address})
