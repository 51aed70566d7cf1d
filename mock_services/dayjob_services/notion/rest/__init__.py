"""Notion's REST API: versions, routes and errors."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

from dayjob_services.core import (
    ForbiddenError,
    InvalidError,
    LostReplyError,
    NotFoundError,
    RateLimitedError,
    Record,
    Request,
    Response,
    ServiceError,
    TooLargeError,
    UnavailableError,
    UnsupportedError,
    answer_for,
)
from dayjob_services.notion.rest.calls import Call
from dayjob_services.notion.rest.files import as_files, as_links
from dayjob_services.notion.rules import NotionRules
from dayjob_services.notion.uploads import LINK, UPLOADS

MAX_PAYLOAD_BYTES = 500_000
DATA_SOURCES_FROM = "2025-09-03"

_Routes = dict[str, Callable[..., Record]]
_SHARED: _Routes = {
    "POST search": Call.search,
    "POST pages": Call.create_page,
    "GET pages/*": Call.read_page,
    "PATCH pages/*": Call.update_page,
    "GET pages/*/markdown": Call.read_markdown,
    "PATCH pages/*/markdown": Call.update_markdown,
    "POST pages/*/move": Call.move_page,
    "GET pages/*/properties/*": Call.read_property,
    "GET blocks/*": Call.read_block,
    "PATCH blocks/*": Call.update_block,
    "DELETE blocks/*": Call.delete_block,
    "GET blocks/*/children": Call.list_blocks,
    "PATCH blocks/*/children": Call.append,
    "POST databases": Call.create_database,
    "GET databases/*": Call.read_database,
    "PATCH databases/*": Call.update_database,
    "POST comments": Call.comment,
    "GET comments": Call.list_comments,
    "GET comments/*": Call.read_comment,
    "PATCH comments/*": Call.update_comment,
    "DELETE comments/*": Call.delete_comment,
    "GET users": Call.list_users,
    "GET users/*": Call.read_user,
    "GET custom_emojis": Call.list_emojis,
    "POST file_uploads": Call.create_upload,
    "GET file_uploads": Call.list_uploads,
    "GET file_uploads/*": Call.read_upload,
    "POST file_uploads/*/send": Call.send_upload,
}
_WITH_DATABASES: _Routes = {**_SHARED, "POST databases/*/query": Call.query}
_WITH_SOURCES: _Routes = {
    **_SHARED,
    "GET data_sources/*": Call.read_data_source,
    "PATCH data_sources/*": Call.update_data_source,
    "POST data_sources/*/query": Call.query,
    "POST data_sources": Call.create_data_source,
    "GET data_sources/*/templates": Call.list_templates,
    "GET views": Call.list_views,
    "POST views": Call.create_view,
    "GET views/*": Call.read_view,
    "PATCH views/*": Call.update_view,
    "DELETE views/*": Call.delete_view,
    "POST views/*/queries": Call.query_view,
    "GET views/*/queries/*": Call.read_view_query,
    "DELETE views/*/queries/*": Call.delete_view_query,
}
_UNSUPPORTED = re.compile(
    r"\w+ (oauth|async_tasks)/.*|POST (blocks/\*/query|file_uploads/\*/complete)"
)
_VERSION = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ERRORS: dict[type[ServiceError], tuple[int, str]] = {
    RateLimitedError: (429, "rate_limited"),
    LostReplyError: (504, "gateway_timeout"),
    UnavailableError: (503, "service_unavailable"),
    NotFoundError: (404, "object_not_found"),
    ForbiddenError: (403, "restricted_resource"),
    UnsupportedError: (400, "invalid_request"),
    InvalidError: (400, "validation_error"),
    TooLargeError: (400, "validation_error"),
    ServiceError: (500, "internal_server_error"),
}


class RestApi:
    def __init__(self, rules: NotionRules) -> None:
        self._rules = rules

    def handle(self, request: Request) -> Response:
        if request.method == "GET" and (link := LINK.match(request.path)):
            # Never as a page, whatever the file says it is.
            headers = {"Content-Type": "application/octet-stream"}
            return Response(200, self._rules.download(link[1]), headers)
        if not request.bearer_token:
            message = "Send the header `Authorization: Bearer TOKEN`. Any token works."
            raise ForbiddenError(message, code="unauthorized")
        version = request.headers.get("notion-version", "")
        if not _VERSION.fullmatch(version):
            message = f"The Notion-Version header should be a date, such as {DATA_SOURCES_FROM}."
            raise InvalidError(message, code="missing_version")
        sources = version >= DATA_SOURCES_FROM
        route, ids = _route(request, _WITH_SOURCES if sources else _WITH_DATABASES)
        unready: list[str] = []
        body = {} if route is Call.send_upload else self._body(request, unready)
        run = partial(route, Call(self._rules, request, body, sources=sources), *ids)
        if unready:
            message = f"The file upload {unready[0][:80]} has no content. Create and send it first."
            arguments = {"method": request.method, "path": request.path}
            self._rules.world.refuse(self._rules.service, "request", arguments, message, run)
            raise InvalidError(message)
        answer = run()
        has_files = self._rules.store.scan(UPLOADS)
        return Response.json(as_files(answer, request.origin) if has_files else answer)

    def _body(self, request: Request, unready: list[str]) -> Record:
        if len(request.body) > MAX_PAYLOAD_BYTES:
            raise TooLargeError(
                f"The body is over {MAX_PAYLOAD_BYTES // 1000} KB. Send it in parts."
            )
        body: Record = as_links(request.json(), self._rules.store, unready)
        return body


def _route(request: Request, routes: _Routes) -> tuple[Callable[..., Record], list[str]]:
    # Names and ids alternate in every path.
    parts = request.path.removeprefix("/v1/").removesuffix("/").split("/")
    pattern = "/".join("*" if index % 2 else part for index, part in enumerate(parts))
    key = f"{request.method} {pattern}"
    if key in routes:
        return routes[key], [unquote(part) for part in parts[1::2]]
    if _UNSUPPORTED.fullmatch(key):
        raise UnsupportedError(f"Unsupported request: {request.method} {request.path[:200]}.")
    message = "Invalid request URL."
    if key in _WITH_DATABASES or key in _WITH_SOURCES:
        message += (
            f" Use data_sources from Notion-Version {DATA_SOURCES_FROM}, databases before it."
        )
    raise InvalidError(message, code="invalid_request_url")


def refuse(error: ServiceError) -> Response:
    status, code = answer_for(error, _ERRORS)
    if error.code == "unauthorized":
        status = 401
    body = {"object": "error", "status": status, "code": error.code or code, "message": str(error)}
    return Response.json(body, status, {"Retry-After": "1"} if status == 429 else None)
