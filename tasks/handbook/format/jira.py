"""Jira: from its seed into the service, and back in the shape that checks read."""

from typing import Any

from dayjob.task.context import Context

from .reader import Json

_LISTS = ("labels", "components", "fixVersions", "versions")


async def load_jira(ctx: Context, seed: Json) -> None:
    """The agent is the service's first user, so the one that upstream acts as is put first."""
    if not seed:
        return
    users = seed.get("users", {})
    issues = (issue.get("fields", {}) for issue in seed.get("issues", {}).values())
    people = (each.get(role) for each in issues for role in ("assignee", "reporter", "creator"))
    ids = [seed.get("currentUserAccountId"), *(each.get("accountId") for each in people if each)]
    agent = next((id for id in ids if id in users), None)
    await ctx.jira.import_state(seed | {"users": {agent: users[agent]} | users} if agent else seed)


async def jira_state(ctx: Context, seed: Json) -> Json | None:
    """Once Jira is written to, upstream saves every list and no null. Checks count on that, as in
    `fields.get("assignee", {}).get("displayName")`. None if there never was an issue."""
    state = await ctx.jira.export_state()
    if all(state[part] == seed.get(part, {}) for part in ("issues", "comments")):
        return state if seed else None
    saved: Json = _without_nulls(state)
    for issue in saved["issues"].values():
        issue["fields"] = {name: [] for name in _LISTS} | issue["fields"]
    return saved


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value
