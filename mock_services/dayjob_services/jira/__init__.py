"""Jira: projects, issues, comments, transitions and JQL search."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from dayjob_services.core import (
    Attempt,
    Call,
    Choose,
    Edit,
    Endpoint,
    Files,
    HttpApi,
    People,
    Service,
    Tool,
    tools_of,
)
from dayjob_services.jira.author import JiraAuthor
from dayjob_services.jira.rest import handle, refuse
from dayjob_services.jira.rules import MAX_RESULTS, JiraRules
from dayjob_services.jira.site import HOST
from dayjob_services.jira.tools import JiraTools

_PROBED_ISSUES = 25


class JiraService(Service):
    name = "jira"
    addressing = ("key", "project")

    @cached_property
    def _rules(self) -> JiraRules:
        return JiraRules(self.world, People(self.config))

    def author(self) -> JiraAuthor:
        return JiraAuthor(self._rules)

    def tools(self, files: Files) -> Sequence[Tool]:
        return tools_of(self.name, JiraTools(self._rules))

    def endpoints(self) -> Sequence[Endpoint]:
        api = HttpApi(self.world, self.name, partial(handle, self._rules), refuse)
        example = 'jira.JIRA("{url}", basic_auth=("{address}", "any"))'
        return [Endpoint(self.name, "https", (HOST,), 443, api, example)]

    def client_environment(self) -> Mapping[str, str]:
        return {"JIRA_URL": f"https://{HOST}", "JIRA_API_TOKEN": "any"}

    def connection_guide(self) -> str:
        return (
            f"Jira's REST API (versions 2 and 3) is at https://{HOST} and takes any login: "
            f'jira.JIRA("https://{HOST}", basic_auth=("me", "any")).'
        )

    def guide(self) -> str:
        return (
            "Jira holds issues. jira_describe lists its projects and users, of whom you are the "
            "first. jira_search finds issues, and jira_read_issue shows one with its comments."
        )

    @classmethod
    def call_to_change(cls, edit: Edit, field: str, value: str) -> Call:
        if field == "status":
            return Call("jira_transition", {"key": edit.label, "status": value})
        if field == "comment":
            return Call("jira_comment", {"key": edit.label, "text": value})
        return Call("jira_update_issue", {"key": edit.label, "fields": {field: value}})

    @classmethod
    def call_to_remove(cls, edit: Edit) -> Call:
        return Call("jira_delete_issue", {"key": edit.label})

    async def probe_read(self, attempt: Attempt) -> list[Any]:
        return await _issues(attempt, MAX_RESULTS)

    async def probe_decide(self, attempt: Attempt, choose: Choose) -> None:
        for issue in await _issues(attempt, MAX_RESULTS):
            if issue["transitions"] and (status := choose(issue["key"], issue["transitions"])):
                await attempt("jira_transition", key=issue["key"], status=status)

    async def probe_fill(self, attempt: Attempt) -> None:
        for issue in await _issues(attempt):
            await attempt("jira_comment", key=issue["key"], text="hi")
        for project in (await attempt("jira_describe") or {}).get("projects", ()):
            await attempt("jira_create_issue", project=project, summary="hi")

    async def probe_overwrite(self, attempt: Attempt, choice: int) -> None:
        for issue in await _issues(attempt):
            await attempt("jira_update_issue", key=issue["key"], fields={"description": "x"})
            if moves := issue["transitions"]:
                await attempt(
                    "jira_transition", key=issue["key"], status=moves[choice % len(moves)]
                )

    async def probe_remove(self, attempt: Attempt) -> None:
        # Subtasks are newer than their parents, and must go first.
        for issue in reversed(await _issues(attempt)):
            await attempt("jira_delete_issue", key=issue["key"])


async def _issues(attempt: Attempt, limit: int = _PROBED_ISSUES) -> list[Any]:
    found = (await attempt("jira_search", limit=limit) or {}).get("issues", ())
    return [issue for x in found if (issue := await attempt("jira_read_issue", key=x["key"]))]


SERVICE = JiraService
