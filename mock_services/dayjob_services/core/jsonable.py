"""Turn whatever a caller passed into JSON that the journal can always hold."""

import math
from collections.abc import Mapping
from datetime import date, time
from typing import Any, TypeVar

import msgspec

from dayjob_services.core.blobs import Blobs

MAX_DEPTH = 64
_MAX_BLOB_BYTES = 64 * 2**20
_SEQUENCES = list, tuple
_TIMES = date, time
_MAPPINGS = dict, Mapping
_T = TypeVar("_T")


def storable(record: _T) -> _T:
    """A text or struct with lone surrogates escaped. File names bring them, and JSON has none."""
    try:
        msgspec.json.encode(record)
    except UnicodeError:
        return msgspec.convert(jsonable(msgspec.to_builtins(record), Blobs()), type(record))
    return record


def jsonable(value: Any, blobs: Blobs, depth: int = 0) -> Any:
    """Bytes become `{"blob": digest, "size": n}`; what JSON cannot hold becomes text."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="backslashreplace").decode()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return value if value.bit_length() < 64 else hex(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if depth >= MAX_DEPTH:
        return "(nested too deeply)"
    return _jsonable_object(value, blobs, depth + 1)


def _jsonable_mapping(mapping: Mapping[Any, Any], blobs: Blobs, depth: int) -> dict[str, Any]:
    # Every action passes through here, and nearly all of it is ASCII text that needs no call.
    copy = {}
    for key, item in mapping.items():
        name = key if type(key) is str and key.isascii() else jsonable(str(key), blobs)
        is_simple = item is None or (type(item) is str and item.isascii())
        copy[name] = item if is_simple else jsonable(item, blobs, depth)
    return copy


def _jsonable_object(value: Any, blobs: Blobs, depth: int) -> Any:
    if isinstance(value, _SEQUENCES):
        return [
            x if x is None or (type(x) is str and x.isascii()) else jsonable(x, blobs, depth)
            for x in value
        ]
    if isinstance(value, _TIMES):
        return value.isoformat()
    if isinstance(value, _MAPPINGS):
        return _jsonable_mapping(value, blobs, depth)
    if isinstance(value, msgspec.Struct):
        config = value.__struct_config__
        tag = {config.tag_field: config.tag} if config.tag_field else {}
        return jsonable(tag | msgspec.structs.asdict(value), blobs, depth)
    if isinstance(value, set | frozenset):
        return [jsonable(item, blobs, depth) for item in sorted(value, key=str)]
    if isinstance(value, bytes):
        kept = len(value) <= _MAX_BLOB_BYTES
        return {"blob": blobs.put(value) if kept else None, "size": len(value)}
    if hasattr(value, "__dataclass_fields__"):
        fields = {name: getattr(value, name) for name in value.__dataclass_fields__}
        return _jsonable_mapping(fields, blobs, depth)
    # The default repr holds a memory address, which would make two journals differ.
    described = any("__str__" in vars(kind) for kind in type(value).__mro__[:-1])
    return jsonable(str(value), blobs) if described else f"({type(value).__name__})"
