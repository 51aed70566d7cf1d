"""Jira Cloud's REST API. Version 2 has plain text where version 3 has documents."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from dayjob_services.core import (
    HTTP_STATUSES,
    InvalidError,
    NotFoundError,
    Record,
    Request,
    Response,
    ServiceError,
    TooLargeError,
    UnsupportedError,
    answer_for,
)
from dayjob_services.core.shapes import shaped
from dayjob_services.jira.documents import document, text_of
from dayjob_services.jira.fields import plain
from dayjob_services.jira.rules import MAX_RESULTS, JiraRules
from dayjob_services.jira.site import SYSTEM_FIELDS, match

_PATH = re.compile(r"/rest/api/(2|3|latest)/(.+?)/?")
_STATUSES = HTTP_STATUSES | {UnsupportedError: 400, TooLargeError: 400}
_MAX_BULK = 50
_RESOLUTIONS = ("Done", "Won't Do", "Duplicate", "Cannot Reproduce")
_Updates = dict[str, list[dict[str, Any]]]


class Call:
    """One request. Each method answers one route, and `None` means no content."""

    def __init__(self, rules: JiraRules, request: Request, version: str) -> None:
        self._rules = rules
        self._request = request
        self._body = request.json() if request.method in ("POST", "PUT") else {}
        self._as_text = version != "3"
        self._base = f"{request.origin}/rest/api/{version}"

    def server_info(self) -> Record:
        version = {"version": "1001.0.0", "versionNumbers": [1001, 0, 0]}
        return {"baseUrl": self._request.origin, "deploymentType": "Cloud", **version}

    def myself(self) -> Record:
        return self._user(self._rules.site.agent)

    def user(self) -> Record:
        return self._user(self._rules.site.user(self._param("accountId")))

    def users(self) -> list[Record]:
        wanted = str(self._param("query") or self._param("username") or "").casefold()
        keys = ("accountId", "displayName", "emailAddress")
        users = self._rules.site.users.values()
        found = [x for x in users if any(wanted in str(x.get(k, "")).casefold() for k in keys)]
        return [self._user(each) for each in found[self._number("startAt", 0) :]]

    def fields(self) -> list[Record]:
        return [
            {"id": key, "key": key, "name": name, "custom": key not in SYSTEM_FIELDS}
            | {"clauseNames": [key, name]}
            for key, name in self._rules.site.field_names().items()
        ]

    def projects(self) -> list[Record]:
        return self._listed("project", self._rules.describe()["projects"].values())

    def project_page(self) -> Record:
        projects = self.projects()
        return {"values": projects, "startAt": 0, "total": len(projects), "isLast": True}

    def project(self, key: str) -> Record:
        [project] = self._listed("project", [self._rules.site.project(key)])
        return project | {"issueTypes": self.issue_types()}

    def statuses(self) -> list[Record]:
        return self._listed("status", self._rules.describe()["statuses"].values())

    def priorities(self) -> list[Record]:
        return self._listed("priority", self._rules.describe()["priority"])

    def issue_types(self) -> list[Record]:
        return self._listed("issuetype", self._rules.describe()["issuetype"])

    def project_statuses(self, key: str) -> list[Record]:
        statuses = self.statuses()
        return [each | {"statuses": statuses} for each in self.project(key)["issueTypes"]]

    def resolutions(self) -> list[Record]:
        usual = ({"id": str(n), "name": name} for n, name in enumerate(_RESOLUTIONS, 10_000))
        return self._listed("resolution", usual)

    def search(self) -> Record:
        self._refuse_changelog()
        start = self._number("nextPageToken", self._number("startAt", 0))
        limit = min(self._number("maxResults", 50), MAX_RESULTS)
        issues, total = self._rules.search(str(self._param("jql") or ""), start, limit)
        end = start + len(issues)
        page = {"startAt": start, "maxResults": limit, "total": total, "isLast": end >= total}
        more = {"nextPageToken": str(end)} if issues and end < total else {}
        return {**page, **more, "issues": [self._issue(issue) for issue in issues]}

    def count(self) -> Record:
        return {"count": self._rules.search(str(self._param("jql") or ""), limit=0)[1]}

    def read(self, key: str) -> Record:
        self._refuse_changelog()
        return self._issue(self._rules.read(key))

    def create(self) -> Record:
        return self._create(self._body)

    def create_many(self) -> Record:
        """Each issue is made or refused by itself."""
        bodies = shaped("issueUpdates", self._param("issueUpdates"), Record)
        if len(bodies) > _MAX_BULK:
            raise TooLargeError(f"One request creates up to {_MAX_BULK} issues. Send fewer.")
        issues, errors = [], []
        for number, body in enumerate(bodies):
            try:
                issues.append(self._create(body))
            except ServiceError as error:
                cause = {"errorMessages": [str(error)], "errors": {"issue": str(error)}}
                status = answer_for(error, _STATUSES)
                errors.append(
                    {"status": status, "elementErrors": cause, "failedElementNumber": number}
                )
        return {"issues": issues, "errors": errors}

    def edit(self, key: str, transition: Any = None) -> None:
        fields, comments = self._changes(key, self._body)
        self._rules.edit(key, fields, transition, comments)

    def assign(self, key: str) -> None:
        self._rules.update(key, {"assignee": self._param("accountId") or self._param("name")})

    def delete(self, key: str) -> None:
        self._rules.delete(key)

    def transitions(self, key: str) -> Record:
        return {"transitions": self._rules.transitions(key)}

    def transition(self, key: str) -> None:
        self.edit(key, self._body.get("transition") or "")

    def comments(self, key: str) -> Record:
        issue = self._rules.read(key)
        return self._comments(issue["id"], issue["fields"]["comment"])

    def read_comment(self, key: str, number: str) -> Record:
        if found := match(number, self.comments(key)["comments"], "id"):
            return found
        raise NotFoundError(f"The issue has no comment {number[:80]!r}.")

    def comment(self, key: str) -> Record:
        return self._comment(key, self._rules.comment(key, self._body.get("body")))

    def edit_comment(self, key: str, number: str) -> Record:
        changed = self._rules.change_comment(key, number, self._body.get("body") or "")
        return self._comment(key, changed or {})

    def delete_comment(self, key: str, number: str) -> None:
        self._rules.change_comment(key, number, None)

    def _param(self, name: str) -> Any:
        return self._body.get(name, self._request.param(name))

    def _number(self, name: str, default: int) -> int:
        if (value := self._param(name)) is None:
            return default
        if not re.fullmatch(r"[0-9]{1,9}", str(value)):
            raise InvalidError(f"{name} is a whole number, 0 or more.")
        return int(value)

    def _refuse_changelog(self) -> None:
        if "changelog" in str(self._param("expand")):
            raise UnsupportedError("Issues have no changelog here. Leave it out of expand.")

    def _create(self, body: Record) -> Record:
        fields, comments = self._changes(None, body)
        project, transition = fields.pop("project", ""), body.get("transition")
        issue = self._rules.create(project, fields, comments=comments, transition=transition)
        return {"id": issue["id"], "key": issue["key"], "self": f"{self._base}/issue/{issue['id']}"}

    def _changes(self, key: str | None, body: Record) -> tuple[Record, list[Any]]:
        """The fields and comments that `fields` and `update` give an issue, or a new one."""
        [fields] = shaped("fields", [body.get("fields") or {}], Record)
        [updates] = shaped("update", [body.get("update") or {}], _Updates)
        added = shaped("comment", [x.get("add") for x in updates.pop("comment", ())], Record)
        stored = self._rules.find(key)["fields"] if key and updates else {}
        for name, steps in updates.items():
            value = fields.get(name, stored.get(self._rules.site.field_id(name) or name))
            fields[name] = _updated(name, value, steps)
        return fields, [each.get("body") for each in added]

    def _listed(self, kind: str, records: Any) -> list[Record]:
        return [{**each, "self": f"{self._base}/{kind}/{each.get('id')}"} for each in records]

    def _user(self, user: Record) -> Record:
        return {**user, "self": f"{self._base}/user?accountId={user.get('accountId')}"}

    def _text(self, body: Any) -> Any:
        return body and (text_of(body) if self._as_text else document(body))

    def _comment(self, key: str, comment: Record) -> Record:
        [linked] = self._listed(f"issue/{key}/comment", [comment])
        return linked | {"body": self._text(comment["body"])}

    def _comments(self, key: str, listing: Record) -> Record:
        return listing | {"comments": [self._comment(key, x) for x in listing["comments"]]}

    def _issue(self, issue: Record) -> Record:
        fields = dict.fromkeys(self._rules.site.field_names()) | issue["fields"]
        fields["description"] = self._text(fields["description"])
        fields["comment"] = self._comments(issue["id"], fields["comment"])
        # A client makes an object that prints its name only from a value with an address.
        for key in ("project", "status", "priority", "issuetype"):
            fields[key] = fields[key] and self._listed(key, [fields[key]])[0]
        for key in ("assignee", "reporter", "creator"):
            fields[key] = fields[key] and self._user(fields[key])
        for key in ("attachment", "components", "issuelinks", "labels"):
            fields[key] = fields.get(key) or []
        fields["subtasks"] = self._listed("issue", fields["subtasks"])
        return self._listed("issue", [issue | {"fields": fields}])[0]


def _updated(name: str, value: Any, steps: list[Record]) -> Any:
    for verb, operand in (pair for step in steps for pair in step.items()):
        if verb == "set":
            value = operand
        elif verb in ("add", "remove") and isinstance(value or [], list):
            others = [each for each in value or () if plain(each) != plain(operand)]
            value = [*others, operand] if verb == "add" else others
        else:
            raise InvalidError(f"The field {name[:80]!r} does not take {verb[:80]!r}.")
    return value


_ROUTES: dict[str, Callable[..., Any]] = {
    "GET serverInfo": Call.server_info,
    "GET myself": Call.myself,
    "GET user": Call.user,
    "GET (?:users|users/search|user/search|user/assignable/(?:multiProjectS|s)earch)": Call.users,
    "GET field": Call.fields,
    "GET project": Call.projects,
    "GET project/search": Call.project_page,
    "GET project/([^/]+)": Call.project,
    "GET project/([^/]+)/statuses": Call.project_statuses,
    "GET resolution": Call.resolutions,
    "GET status": Call.statuses,
    "GET priority": Call.priorities,
    "GET issuetype": Call.issue_types,
    "(?:GET|POST) search(?:/jql)?": Call.search,
    "POST search/approximate-count": Call.count,
    "POST issue": Call.create,
    "POST issue/bulk": Call.create_many,
    "GET issue/(?!createmeta|picker)([^/]+)": Call.read,
    "PUT issue/([^/]+)": Call.edit,
    "DELETE issue/([^/]+)": Call.delete,
    "PUT issue/([^/]+)/assignee": Call.assign,
    "GET issue/([^/]+)/transitions": Call.transitions,
    "POST issue/([^/]+)/transitions": Call.transition,
    "GET issue/([^/]+)/comment": Call.comments,
    "POST issue/([^/]+)/comment": Call.comment,
    "GET issue/([^/]+)/comment/([^/]+)": Call.read_comment,
    "PUT issue/([^/]+)/comment/([^/]+)": Call.edit_comment,
    "DELETE issue/([^/]+)/comment/([^/]+)": Call.delete_comment,
}


def handle(rules: JiraRules, request: Request) -> Response:
    if path := _PATH.fullmatch(request.path):
        for pattern, route in _ROUTES.items():
            if found := re.fullmatch(pattern, f"{request.method} {path[2]}"):
                answer = route(Call(rules, request, path[1]), *map(unquote, found.groups()))
                status = 201 if route in (Call.create, Call.create_many, Call.comment) else 200
                if route is Call.create_many and not answer["issues"]:
                    status = 400
                return Response(204) if answer is None else Response.json(answer, status)
    raise UnsupportedError(f"Unsupported request: {request.method} {request.path[:200]}.")


def refuse(error: ServiceError) -> Response:
    status = answer_for(error, _STATUSES)
    body = {"errorMessages": [str(error)], "errors": {}}
    return Response.json(body, status, {"Retry-After": "1"} if status == 429 else None)
