"""Hold records that an author brings to a declared shape."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from dayjob_services.core.errors import InvalidError, NotFoundError
from dayjob_services.core.journal import Record


def shaped(kind: str, records: Iterable[Mapping[str, Any]], shape: Any) -> list[Record]:
    """The records as they were given, further fields included, if each has the shape."""
    try:
        given = msgspec.convert(records, list[dict[str, Any]])
        msgspec.convert(given, list[shape])
    except msgspec.ValidationError as error:
        raise InvalidError(f"Bad {kind}: {str(error).replace('`$', f'`{kind}')}.") from None
    return given


def records_in(path: Path | str, kind: str, shape: Any) -> list[Record]:
    """Like `shaped`, for the list that a JSON file of the task has under `kind`."""
    file = Path(path)
    try:
        content = msgspec.json.decode(file.read_text("utf-8-sig"), type=dict[str, Any])
    except OSError as error:
        raise NotFoundError(f"Cannot read {file.name!r}: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InvalidError(f"{file.name!r} is not a JSON object: {error}.") from None
    return shaped(kind, content.get(kind, []), shape)
