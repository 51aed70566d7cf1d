"""`ctx.jira`: what a task's hooks and checkers call."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from datetime import datetime
from typing import Any

from dayjob_services.core import Record
from dayjob_services.core.clock import read_at
from dayjob_services.jira.rules import JiraRules


class JiraAuthor:
    """An issue is named by its key, and a person by their key, address or name."""

    def __init__(self, rules: JiraRules) -> None:
        self._rules = rules

    async def create_project(self, key: str, name: str | None = None) -> None:
        """Make a project, whose issues are KEY-1, KEY-2 and so on."""
        self._rules.create_project(key, name or key)

    async def add_field(self, name: str) -> str:
        """Give every issue a custom field. Returns its id."""
        return self._rules.add_field(name)

    async def set_workflow(
        self, moves: Mapping[str, Sequence[str]], done: Sequence[str] = ()
    ) -> None:
        """Say where each status may lead. New issues get the first; `done` ones are resolved."""
        self._rules.set_workflow(moves, done)

    async def create_issue(
        self,
        project: str,
        summary: str,
        fields: Mapping[str, Any] | None = None,
        *,
        status: str | None = None,
        by: str | None = None,
        at: datetime | str | None = None,
    ) -> str:
        """Make an issue with these plain values. Returns its key."""
        given = {**(fields or {}), "summary": summary}
        return str(self._rules.create(project, given, status, by, read_at(at))["key"])

    async def update_issue(self, key: str, fields: Mapping[str, Any]) -> None:
        """Set these fields to plain values. `None` empties one."""
        self._rules.update(key, fields)

    async def transition(self, key: str, status: str) -> None:
        """Move an issue as the workflow allows."""
        self._rules.transition(key, status)

    async def add_comment(
        self, key: str, text: str, by: str | None = None, at: datetime | str | None = None
    ) -> str:
        """Returns the comment's id."""
        return str(self._rules.comment(key, text, by, read_at(at))["id"])

    async def delete_issue(self, key: str) -> None:
        """Remove an issue and its comments."""
        self._rules.delete(key)

    async def get_issue(self, key: str) -> Record | None:
        """An issue's fields as plain values, with `key` and `comments`. `None` if it is gone."""
        return next((x for x in await self.search() if x["key"] == key.upper()), None)

    async def search(self, jql: str = "") -> list[Record]:
        """Every issue that matches, as `get_issue` gives it."""
        issues, _ = self._rules.search(jql, limit=None)
        return [self._rules.plain_issue(issue) for issue in issues]

    async def import_state(self, state: Record) -> None:
        """Fill an empty site from a state file of HANDBOOK.md. Its first user is the agent."""
        self._rules.import_state(state)

    async def export_state(self) -> Record:
        """The whole site, in the shape that `import_state` takes."""
        return deepcopy(self._rules.export_state())
