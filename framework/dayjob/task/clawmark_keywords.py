"""What ClawMark calls the arguments of `ctx` methods, where dayjob's name is another."""

from collections.abc import Mapping
from typing import Any

_FILES = {
    "local_dir": "src",
    "local_path": "src",
    "remote_dir": "dest",
    "remote_path": "path",
}
_BY_SERVICE = {
    "fs": _FILES,
    "filesystem": _FILES,
    "calendar": {"calendar_name": "name", "summary_contains": "text"},
    "google_sheets": {"range_": "range", "values": "rows"},
}
_BY_METHOD = {
    "upload_file": {"remote_path": "dest"},
    "create_database": {"properties_schema": "schema"},
    "update_db_row": {"page_id": "row_id"},
    "get_spreadsheet_id": {"name": "title"},
}


def with_our_keywords(service: str, method: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments of a call, under the names that the method has."""
    if service not in (*_BY_SERVICE, "notion"):
        return dict(given)
    names = _BY_SERVICE.get(service, {}) | _BY_METHOD.get(method, {})
    # One that is given under both names stays, so that the call is refused.
    names = {theirs: ours for theirs, ours in names.items() if ours not in given}
    return {names.get(name, name): value for name, value in given.items()}
