"""Where a pressure meets a task's mail: it may amend that, and its own is kept from checks."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from email.utils import getaddresses
from pathlib import Path
from typing import Any

from dayjob.pressure.base import Pressure
from dayjob_services.core import Action, People, ServiceError, World, decode_text
from dayjob_services.email.author import EmailAuthor, files_of
from dayjob_services.email.storage import INBOX, MailStorage

_TEXT_FILES = (".txt", ".md")


class Strangers:
    """Those who write to the agent only because of the pressure."""

    def __init__(self, people: People) -> None:
        self._agent = people.agent.address
        self._known = {person.address for person in people.by_key.values()}
        self._brought: dict[str, str] = {}
        """The sender of each of the pressure's messages, by its id."""

    def note(self, by_task: Iterable[Action], by_pressure: Iterable[Action]) -> None:
        """Learn who wrote in a stage's hook, and who in the pressure's `begin_stage`."""
        self._known.update(mail.sender for action in by_task for mail in action.sent)
        self._brought |= {mail.id: mail.sender for action in by_pressure for mail in action.sent}

    def remove_mail(self, copy_of_world: World) -> None:
        """Take from the agent's mailbox the pressure's mail, and all from or only to strangers."""
        strangers = {*self._brought.values()} - self._known
        storage = MailStorage(copy_of_world, self._agent)
        copy_of_world.store.begin()
        for copy in storage.copies():
            message = storage.message(copy)
            sides = message["from"], [*message["to"], *message["cc"], *copy["bcc"]]
            is_theirs = any(side and {x.lower() for _, x in side} <= strangers for side in sides)
            if is_theirs or message["id"] in self._brought:
                storage.remove(copy)
        copy_of_world.store.commit()


class AmendingEmail:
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
