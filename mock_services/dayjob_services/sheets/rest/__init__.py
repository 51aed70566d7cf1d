"""Google's REST APIs: routes, tokens and errors."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote

from dayjob_services.core import (
    ConflictError,
    ForbiddenError,
    InvalidError,
    LostReplyError,
    NotFoundError,
    Person,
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
from dayjob_services.sheets.rest import drive, sharing, spreadsheets, values
from dayjob_services.sheets.rest.call import Call
from dayjob_services.sheets.rest.masks import parse_mask, selected
from dayjob_services.sheets.rules import SheetsRules

_Handler = Callable[..., Record | Response]
_BOOK = "/v4/spreadsheets/(?P<spreadsheet>[^/:]+)"
_RANGE = _BOOK + "/values/(?P<range>.+)"
_FILE = "/drive/v3/files/(?P<spreadsheet>[^/]+)"
# A handler's name is its action's operation in the journal, unless one is given here.
_OPERATIONS: dict[_Handler, str] = {
    values.read_many: "read",
    values.update_many: "update",
    values.clear_many: "clear",
    drive.create_file: "create_spreadsheet",
    drive.get_file: "get_spreadsheet",
}
_ROUTES: dict[str, _Handler] = {
    "POST /v4/spreadsheets": spreadsheets.create_spreadsheet,
    f"GET {_BOOK}": spreadsheets.get_spreadsheet,
    f"POST {_BOOK}:batchUpdate": spreadsheets.batch_update,
    f"POST {_BOOK}/sheets/(?P<tab>[0-9]{{1,10}}):copyTo": spreadsheets.copy_tab,
    f"GET {_BOOK}/values:batchGet": values.read_many,
    f"POST {_BOOK}/values:batchUpdate": values.update_many,
    f"POST {_BOOK}/values:batchClear": values.clear_many,
    f"POST {_RANGE}:append": values.append,
    f"POST {_RANGE}:clear": values.clear,
    f"GET {_RANGE}": values.read,
    f"PUT {_RANGE}": values.update,
    "GET /drive/v3/files": drive.list_spreadsheets,
    "POST /drive/v3/files": drive.create_file,
    f"GET {_FILE}": drive.get_file,
    f"PATCH {_FILE}": drive.update_file,
    f"DELETE {_FILE}": drive.delete_spreadsheet,
    f"POST {_FILE}/copy": drive.copy_spreadsheet,
    f"GET {_FILE}/export": drive.export,
    f"GET {_FILE}/comments": drive.list_comments,
    f"GET {_FILE}/permissions": sharing.list_shares,
    f"POST {_FILE}/permissions": sharing.share,
    f"DELETE {_FILE}/permissions/(?P<permission>[^/]+)": sharing.unshare,
}
_TOKEN_PATHS = ("/token", "/oauth2/v4/token")
_GRANTS = {
    "refresh_token": "refresh_token",
    "urn:ietf:params:oauth:grant-type:jwt-bearer": "assertion",
}
_ERRORS: dict[type[ServiceError], tuple[int, str, str]] = {
    RateLimitedError: (429, "RESOURCE_EXHAUSTED", "rateLimitExceeded"),
    LostReplyError: (504, "DEADLINE_EXCEEDED", "backendError"),
    UnavailableError: (503, "UNAVAILABLE", "backendError"),
    NotFoundError: (404, "NOT_FOUND", "notFound"),
    ForbiddenError: (401, "UNAUTHENTICATED", "required"),
    # Clients retry a 501, so what will never work is a 400.
    UnsupportedError: (400, "FAILED_PRECONDITION", "notImplemented"),
    InvalidError: (400, "INVALID_ARGUMENT", "badRequest"),
    ConflictError: (400, "INVALID_ARGUMENT", "badRequest"),
    TooLargeError: (400, "INVALID_ARGUMENT", "badRequest"),
    ServiceError: (500, "INTERNAL", "internalError"),
}


class RestApi:
    def __init__(self, rules: SheetsRules, user: Person) -> None:
        self._rules, self._user = rules, user

    def handle(self, request: Request) -> Response:
        if request.method == "POST" and request.path in _TOKEN_PATHS:
            return _token(request.form())
        # googleapiclient sends a long GET as a form.
        if request.headers.get("x-http-method-override") == "GET":
            request = replace(request, method="GET", query=request.form(), body=b"")
        _check_credentials(request)
        handler, names = _route(request)
        mask = parse_mask(request.param("fields") or "")
        call = Call(self._rules, self._user, request, request.json(), mask)
        operation = _OPERATIONS.get(handler, handler.__name__)
        query = {name: each for name, each in request.query.items() if name != "key"}
        # One action a request, so that a fault never strikes after the write has been kept.
        with self._rules.world.transaction(
            self._rules.service,
            operation,
            {**names, "query": query, "body": call.body},
            writes=request.method != "GET",
        ):
            if "spreadsheet" in names:
                answer = handler(call, call.open(names.pop("spreadsheet")), **names)
            else:
                answer = handler(call)
        return answer if isinstance(answer, Response) else Response.json(selected(answer, mask))


def refuse(error: ServiceError) -> Response:
    if error.code in ("unsupported_grant_type", "invalid_request"):
        return Response.json({"error": error.code, "error_description": str(error)}, 400)
    code, status, reason = answer_for(error, _ERRORS)
    # Sheets has `status` and Drive has `errors`.
    errors = [{"message": str(error), "domain": "global", "reason": reason}]
    body = {"code": code, "message": str(error), "status": status, "errors": errors}
    return Response.json({"error": body}, code)


def _route(request: Request) -> tuple[_Handler, dict[str, str]]:
    for pattern, handler in _ROUTES.items():
        if match := re.fullmatch(pattern, f"{request.method} {request.path}"):
            return handler, {name: unquote(text) for name, text in match.groupdict().items()}
    raise UnsupportedError(
        f"Unsupported request: {request.method} {request.path[:200]}. This server has Sheets v4 "
        "spreadsheets and values, and Drive v3 files that are spreadsheets."
    )


def _check_credentials(request: Request) -> None:
    key = request.param("key") or request.headers.get("x-goog-api-key")
    if not key and not request.bearer_token:
        raise ForbiddenError(
            "Request is missing required authentication credential. "
            "Send the header `Authorization: Bearer TOKEN`. Any token works."
        )


def _token(form: dict[str, list[str]]) -> Response:
    grant = form.get("grant_type", [""])[-1]
    if grant not in _GRANTS:
        message = f"Invalid grant_type: {grant[:80]}. Send a form with grant_type=refresh_token."
        raise InvalidError(message, code="unsupported_grant_type")
    if not any(form.get(_GRANTS[grant], ())):
        raise InvalidError(f"Missing required parameter: {_GRANTS[grant]}", code="invalid_request")
    return Response.json({"access_token": "any", "expires_in": 3599, "token_type": "Bearer"})
