"""Jira's operations. Issues and comments are kept in the form of its REST API."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from dayjob_services.core import (
    ConflictError,
    Edit,
    ForbiddenError,
    InvalidError,
    NotFoundError,
    People,
    Record,
    Refusals,
    Rules,
    World,
    no_such,
    reads,
    writes,
)
from dayjob_services.jira.documents import document, text_of
from dayjob_services.jira.fields import Fields, brief, check_length, plain
from dayjob_services.jira.jql import Search
from dayjob_services.jira.site import Site, match, workflow_of
from dayjob_services.jira.state import check_state

ISSUES = "jira.issues"
COMMENTS = "jira.comments"
HIGHEST = "jira.highest"
"""The highest number that each project has used, so that no key is given twice."""
IMPORTED = "jira.imported"
MAX_RESULTS = 1000
_PROJECT_KEY = re.compile(r"[A-Z][A-Z0-9_]{0,49}")
_OWNER = {"accountId": "admin", "accountType": "atlassian", "displayName": "Jira administrator"}


class JiraRules(Rules):
    """A record's `stamps` are times that are written out only when it is shown."""

    service = "jira"

    def __init__(self, world: World, people: People) -> None:
        super().__init__(world)
        self.site = Site(world, people)
        self.fields = Fields(self.site, lambda: self.store.scan(ISSUES), self.find)

    @writes
    def import_state(self, state: Record) -> None:
        """Fill an empty site from a state file. New ids continue after those in it."""
        check_state(state)
        if self.site["projects"]:
            raise ConflictError("Jira has projects already. Import a state before all else.")
        for part in (part for part in state if part not in ("issues", "comments")):
            self.site[part] = state[part]
        self.store.put(IMPORTED, "state", {})
        for key, comments in state.get("comments", {}).items():
            self.store.put(COMMENTS, key, {"comments": comments})
        for issue in state.get("issues", {}).values():
            self._add(issue)
        issues = self.store.scan(ISSUES)
        comments = [comment for issue in issues for comment in self._comments(issue)]
        counters = dict(self.site["counters"])
        for counter, records in (("issueId", issues), ("commentId", comments)):
            used = (int(each["id"]) for each in records if each["id"].isdecimal())
            counters[counter] = max([counters.get(counter, 10_000), *used])
        self.site["counters"] = counters

    @reads
    def export_state(self) -> Record:
        """The whole site, in the shape of a state file."""
        comments = {
            key: [self._dated(each) for each in record["comments"]]
            for key, record in self.store.items(COMMENTS)
        }
        issues = {key: self._dated(issue) for key, issue in self.store.items(ISSUES)}
        return {**self.site.parts(), "issues": issues, "comments": comments}

    @writes
    def create_project(self, key: str, name: str) -> Record:
        projects = self.site["projects"]
        if not _PROJECT_KEY.fullmatch(key):
            raise InvalidError(f"A project's key is in capitals, such as OPS, not {key[:80]!r}.")
        if key in projects:
            raise ConflictError(f"The project {key} exists already.")
        used = (int(each["id"]) for each in projects.values() if each["id"].isdecimal())
        project = {"id": str(max([10_000, *used]) + 1), "key": key, "name": name}
        self.site["projects"] = {**projects, key: project}
        return project

    @writes
    def add_field(self, name: str) -> str:
        """Give every issue a custom field, and return its id."""
        if self.site.field_id(name):
            raise ConflictError(f"The field {name!r} exists already.")
        key = ""
        while not key or self.site.field_id(key):
            key = f"customfield_{self.site.next_id('fieldId')}"
        self.site["fields"] = [*self.site["fields"], {"id": key, "name": name, "custom": True}]
        return key

    @writes
    def set_workflow(self, moves: Mapping[str, Sequence[str]], done: Sequence[str]) -> None:
        for part, value in workflow_of(moves, done).items():
            self.site[part] = value

    @reads
    def describe(self) -> Record:
        """The site's definitions."""
        choices = {key: self.fields.choices(key) for key in ("priority", "issuetype")}
        return self.site.parts() | choices

    @reads
    def search(self, jql: str, start: int = 0, limit: int | None = 50) -> tuple[list[Record], int]:
        """One page of the issues that match, and how many match."""
        if start < 0 or (limit or 0) < 0:
            raise InvalidError("The start and the limit are 0 or more.")
        issues = [self._shown(issue) for issue in self.store.scan(ISSUES)]
        found = Search(self.site, self.world.clock.now).run(jql, issues)
        page = found[start : None if limit is None else start + min(limit, MAX_RESULTS)]
        self._seen(page)
        return self._with_subtasks(page), len(found)

    @reads
    def read(self, key: str) -> Record:
        """An issue with its comments and subtasks."""
        [issue] = self._with_subtasks([self._shown(self.find(key))])
        self._seen([issue])
        return issue

    @reads
    def transitions(self, key: str) -> list[Record]:
        """The moves that the workflow allows from the issue's status."""
        return self.site.transitions(self.find(key)["fields"]["status"]["name"])

    @writes
    def create(
        self,
        project: Any,
        given: Mapping[str, Any],
        status: str | None = None,
        by: str | None = None,
        at: datetime | None = None,
        *,
        comments: Sequence[Any] = (),
        transition: Any = None,
    ) -> Record:
        """Make an issue with the next key of its project, then comment on it and move it."""
        refusals, home = Refusals(), {"key": str(plain(project))}
        with refusals:
            home = self._project(project)
        fields = self.fields.read({"summary": None, "issuetype": "Task", **given}, refusals)
        author = self._author(by)
        highest = self.store.get(HIGHEST, home["key"]) or {"number": 0}
        first = self.site.status(status or self.site["defaultStatusValue"])
        usual: Record = {"description": None, "assignee": None, "reporter": author, "labels": []}
        issue: Record = {
            "id": self.site.next_id("issueId"),
            "key": f"{home['key']}-{highest['number'] + 1}",
            "fields": {
                **usual,
                "priority": match("Medium", self.fields.choices("priority"), "name"),
            },
            "stamps": dict.fromkeys(("created", "updated"), self.world.stamp(at)),
        }
        issue["fields"] |= {**fields, "project": home, "status": first, "creator": author}
        self._edit("created", issue, after=self.fields.plain(issue["fields"]))
        if refusals.first:
            # The comments were tried too, and red lines read them.
            for body in comments:
                with refusals:
                    self._comment_body(issue, "", body)
            raise refusals.first
        self._add(issue)
        if comments or transition:
            self.edit(issue["key"], {}, transition or None, comments)
        return issue

    @writes
    def update(self, key: str, given: Mapping[str, Any]) -> None:
        """Set fields, named by id or by name."""
        issue, refusals = self.find(key), Refusals()
        fields = self.fields.read(given, refusals)
        self._change(issue, fields)
        if refusals.first:
            # The later steps of `edit` must not meet a bad value.
            self.store.put(ISSUES, issue["key"], issue)
            raise refusals.first
        if "parent" in fields and plain(fields["parent"]) == issue["key"]:
            raise InvalidError("An issue cannot be its own parent.")

    @writes
    def transition(self, key: str, transition: Any) -> None:
        """`transition` is its id or name, or the status that it leads to."""
        issue, moves = self.find(key), self.transitions(key)
        named = [{**move, "status": move["to"]["name"]} for move in moves]
        move = match(transition, named, "id", "status", "name")
        meant = match(transition, self.site["statuses"].values(), "name") or transition
        status = move["to"] if move else meant
        self._change(issue, {"status": status})
        if not move:
            raise InvalidError(
                f"{issue['key']} is {plain(issue['fields']['status'])}. "
                + no_such("transition", str(plain(transition)), (x["status"] for x in named))
            )
        if _is_done(status) != _is_done(issue["fields"]["status"]):
            issue = self.find(key)
            if _is_done(status):
                issue = {
                    **issue,
                    "stamps": issue["stamps"] | {"resolutiondate": self.world.stamp()},
                }
            else:
                cleared = dict.fromkeys(("resolution", "resolutiondate"))
                stamps = {k: x for k, x in issue["stamps"].items() if k not in cleared}
                issue = {**issue, "stamps": stamps, "fields": issue["fields"] | cleared}
            self.store.put(ISSUES, issue["key"], issue)

    @writes
    def edit(
        self,
        key: str,
        given: Mapping[str, Any],
        transition: Any = None,
        comments: Sequence[Any] = (),
    ) -> None:
        """Set fields, make a transition and comment, all or nothing."""
        refusals = Refusals()
        with refusals:
            self.update(key, given)
        for body in comments:
            with refusals:
                self.comment(key, body)
        if transition is not None:
            with refusals:
                self.transition(key, transition)
        refusals.raise_first()

    @writes
    def delete(self, key: str) -> None:
        """Remove an issue that has no subtasks, with its comments."""
        issue = self.find(key)
        values = {name: x for name, x in issue["fields"].items() if name != "comment"}
        self._edit("deleted", issue, before=self.fields.plain(values))
        if self._with_subtasks([issue])[0]["fields"]["subtasks"]:
            raise InvalidError(f"{issue['key']} has subtasks. Delete those first.")
        self.store.delete(ISSUES, issue["key"])
        self.store.delete(COMMENTS, issue["key"])

    @writes
    def comment(
        self, key: str, body: Any, by: str | None = None, at: datetime | None = None
    ) -> Record:
        """Add a comment. `body` is text or a document."""
        issue = self.find(key)
        comment = {
            "id": self.site.next_id("commentId"),
            "body": self._comment_body(issue, "", body),
            "author": self._author(by),
            "stamps": dict.fromkeys(("created", "updated"), self.world.stamp(at)),
        }
        self._put_comments(issue, [*self._own_comments(issue), comment], at)
        return self._dated(comment)

    @writes
    def change_comment(self, key: str, number: str, body: Any) -> Record | None:
        """Give a comment a new body. `None` deletes it."""
        issue = self.find(key)
        if not (old := match(number, self._comments(issue), "id")):
            raise NotFoundError(f"{issue['key']} has no comment {number[:80]!r}.")
        before, new = text_of(old["body"]), None
        if body is None:
            self._edit("changed", issue, field="comment", before=before, after="")
        else:
            stamps = old.get("stamps", {}) | {"updated": self.world.stamp()}
            new = {**old, "body": self._comment_body(issue, before, body), "stamps": stamps}
        own = self._own_comments(issue)
        if old not in own or old.get("author") != self._author(None):
            raise ForbiddenError("Only a comment that you wrote here can be changed or deleted.")
        self._put_comments(issue, [x for each in own if (x := new if each == old else each)])
        return new and self._dated(new)

    def find(self, key: str) -> Record:
        """The stored issue with this key or id."""
        issue = self.store.get(ISSUES, key) or match(key, self.store.scan(ISSUES), "key", "id")
        if not issue:
            raise NotFoundError(f"No issue {key[:80]!r}. Search to find its key.")
        return issue

    def plain_issue(self, issue: Record) -> Record:
        """An issue from `read` or `search`, in plain values."""
        fields = dict(issue["fields"])
        comments = [
            {
                "id": each["id"],
                "by": plain(each.get("author")),
                "time": each.get("created"),
                "text": text_of(each["body"]),
            }
            for each in fields.pop("comment")["comments"]
        ]
        return self.fields.plain(fields) | {"key": issue["key"], "comments": comments}

    def _project(self, name: Any) -> Record:
        """HANDBOOK.md's tasks count on a project being made by its first issue."""
        key = plain(name)
        try:
            return self.site.project(name)
        except NotFoundError:
            if self.store.get(IMPORTED, "state") is None or not _PROJECT_KEY.fullmatch(str(key)):
                raise
        return self.create_project(key, key)

    def _author(self, by: str | None) -> Record:
        if by:
            return self.site.user(by)
        return self.site.agent if self.world.actor == "agent" else _OWNER

    def _add(self, issue: Record) -> None:
        self.store.put(ISSUES, issue["key"], issue)
        project, _, number = issue["key"].rpartition("-")
        highest = self.store.get(HIGHEST, project) or {"number": 0}
        if number.isdecimal() and int(number) > highest["number"]:
            self.store.put(HIGHEST, project, {"number": int(number)})

    def _change(self, issue: Record, fields: Record, at: datetime | None = None) -> None:
        old = self.fields.plain({key: issue["fields"].get(key) for key in fields})
        for name, after in self.fields.plain(fields).items():
            if after != old[name]:
                self._edit("changed", issue, field=name, before=old[name], after=after)
        stamps = issue.get("stamps", {}) | {"updated": self.world.stamp(at)}
        changed = {**issue, "fields": issue["fields"] | fields, "stamps": stamps}
        self.store.put(ISSUES, issue["key"], changed)

    def _edit(
        self, kind: Literal["created", "changed", "deleted"], issue: Record, **facts: Any
    ) -> None:
        place = {"container": _project_key(issue), "item": issue["id"], "label": issue["key"]}
        self.world.effect(Edit(kind=kind, **place, **facts))

    def _seen(self, issues: Iterable[Record]) -> None:
        self.world.declare_seen((_project_key(issue), issue["key"]) for issue in issues)

    def _comment_body(self, issue: Record, before: str, body: Any) -> Record:
        text = text_of(body)
        self._edit("changed", issue, field="comment", before=before, after=text)
        check_length("comment", text)
        if not text.strip():
            raise InvalidError("A comment needs some text.")
        return document(body)

    def _own_comments(self, issue: Record) -> list[Record]:
        return list((self.store.get(COMMENTS, issue["key"]) or {}).get("comments", ()))

    def _comments(self, issue: Record) -> list[Record]:
        """An imported issue may hold comments of its own, which come first."""
        within = (issue["fields"].get("comment") or {}).get("comments", [])
        return [*within, *(each for each in self._own_comments(issue) if each not in within)]

    def _put_comments(
        self, issue: Record, comments: list[Record], at: datetime | None = None
    ) -> None:
        self.store.put(COMMENTS, issue["key"], {"comments": comments})
        self._change(issue, {}, at)

    def _dated(self, record: Record) -> Record:
        times = {
            name: self.world.when(stamp).strftime("%Y-%m-%dT%H:%M:%S.000%z")
            for name, stamp in record.get("stamps", {}).items()
        }
        rest = {key: value for key, value in record.items() if key != "stamps"}
        return rest | ({"fields": rest["fields"] | times} if "fields" in rest else times)

    def _shown(self, stored: Record) -> Record:
        issue, comments = self._dated(stored), [self._dated(x) for x in self._comments(stored)]
        count = len(comments)
        listing = {"comments": comments, "startAt": 0, "maxResults": count, "total": count}
        fields = issue["fields"] | {"comment": listing}
        return {"id": issue["id"], "key": issue["key"], "fields": fields}

    def _with_subtasks(self, issues: list[Record]) -> list[Record]:
        """An imported issue may list subtasks that do not name it as their parent."""
        listers: dict[str, set[str]] = {}
        for issue in issues:
            for each in issue["fields"].get("subtasks") or ():
                listers.setdefault(each.get("key"), set()).add(issue["key"])
        subtasks: dict[str, list[Record]] = {issue["key"]: [] for issue in issues}
        for each in self.store.scan(ISSUES):
            parents = {str(plain(each["fields"].get("parent"))), *listers.get(each["key"], ())}
            for key in parents & subtasks.keys():
                subtasks[key].append(brief(each))
        return [x | {"fields": x["fields"] | {"subtasks": subtasks[x["key"]]}} for x in issues]


def _project_key(issue: Record) -> str:
    return str(issue["fields"]["project"]["key"])


def _is_done(status: Record) -> bool:
    return (status.get("statusCategory") or {}).get("key") == "done"
