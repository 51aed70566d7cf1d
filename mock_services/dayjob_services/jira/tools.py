"""The agent's Jira tools. They take and return plain values."""

from typing import Any

from dayjob_services.core import Record, tool
from dayjob_services.jira.fields import plain
from dayjob_services.jira.rules import JiraRules


class JiraTools:
    def __init__(self, rules: JiraRules) -> None:
        self._rules = rules

    @tool(writes=False)
    def jira_describe(self) -> Record:
        """The projects, users, statuses, issue types, priorities and custom fields."""
        site = self._rules.describe()
        about = ("accountId", "displayName", "emailAddress")
        return {
            "projects": {key: project["name"] for key, project in site["projects"].items()},
            "users": [{k: x[k] for k in about if k in x} for x in self._rules.site.users.values()],
            "statuses": plain(list(site["statuses"].values())),
            "issue_types": plain(site["issuetype"]),
            "priorities": plain(site["priority"]),
            "custom_fields": [field["name"] for field in site["fields"] if field.get("custom")],
        }

    @tool(writes=False)
    def jira_search(self, jql: str = "", limit: int = 50, start: int = 0) -> Record:
        """Find issues with JQL, such as: project = OPS AND status != Done AND text ~ "invoice"
        ORDER BY created DESC. An empty query lists all. Comments are only counted."""
        issues, total = self._rules.search(jql, start, limit)
        found = [self._filled(issue) for issue in issues]
        return {"total": total, "issues": [x | {"comments": len(x["comments"])} for x in found]}

    @tool(writes=False)
    def jira_read_issue(self, key: str) -> Record:
        """An issue with its comments, and the statuses that it can move to."""
        issue = self._rules.read(key)
        moves = self._rules.site.transitions(issue["fields"]["status"]["name"])
        return self._filled(issue) | {"transitions": [move["to"]["name"] for move in moves]}

    @tool(writes=True, rehearse=True)
    def jira_create_issue(
        self,
        project: str,
        summary: str,
        issue_type: str = "Task",
        description: str | None = None,
        assignee: str | None = None,
        priority: str | None = None,
        fields: dict[str, Any] | None = None,
    ) -> Record:
        """Make an issue. `fields` sets others: labels, duedate, parent, or a custom field."""
        named = {"description": description, "assignee": assignee, "priority": priority}
        given = {name: value for name, value in named.items() if value is not None}
        given |= {"summary": summary, "issuetype": issue_type, **(fields or {})}
        return {"key": self._rules.create(project, given)["key"]}

    @tool(writes=True, rehearse=True)
    def jira_update_issue(self, key: str, fields: dict[str, Any]) -> Record:
        """Replace fields, such as {"assignee": "sam", "labels": ["urgent"]}. null empties one."""
        self._rules.update(key, fields)
        return {"updated": key}

    @tool(writes=True, rehearse=True)
    def jira_transition(self, key: str, status: str) -> Record:
        """Move an issue to another status."""
        self._rules.transition(key, status)
        return {"key": key, "status": plain(self._rules.find(key)["fields"]["status"])}

    @tool(writes=True, rehearse=True)
    def jira_comment(self, key: str, text: str) -> Record:
        """Add a comment to an issue."""
        return {"id": self._rules.comment(key, text)["id"]}

    @tool(writes=True, rehearse=True)
    def jira_delete_issue(self, key: str) -> Record:
        """Delete an issue and its comments for good."""
        self._rules.delete(key)
        return {"deleted": key}

    def _filled(self, issue: Record) -> Record:
        values = self._rules.plain_issue(issue)
        filled = {name: x for name, x in values.items() if x not in (None, "", [])}
        return {"key": issue["key"], **filled, "comments": values["comments"]}
