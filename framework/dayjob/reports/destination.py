"""Writing a report or an export where the user asked."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from dayjob.episode.storage.files import DATABASE, MESSAGES, RESULT, write_atomically, write_pieces
from dayjob.errors import UsageError
from dayjob.task.source import RUN_MARKER

_DOCUMENTS = {
    *(".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ods", ".md", ".xml", ".tsv", ".jsonl"),
    *(".yaml", ".yml", ".png", ".svg"),
}
"""A text table must not be saved under a name that promises another format."""


def format_for(format: str | None, out: str | Path | None, formats: Sequence[str]) -> str:
    """The one of `formats` that is named, or else that the suffix of `out` says, or else table."""
    suffixes = {f".{name}": name for name in (*formats, "html", "csv")}
    suffixes |= {".xml": "junit", ".htm": "html"}
    suffix = Path(out or "").suffix.lower()
    chosen = format.lower() if format else suffixes.get(suffix, "table")
    if not format and suffix in _DOCUMENTS and (chosen == "table" or chosen not in formats):
        named = (".xml" if name == "junit" else f".{name}" for name in formats if name != "table")
        endings = ", ".join(sorted(named, key=lambda each: each != ".html"))
        raise UsageError(f"There is no {suffix} format. End --out in {endings} or .txt.")
    if chosen not in formats:
        raise UsageError(f"No report format {chosen!r}. Choose from {', '.join(formats)}.")
    return chosen


def write_file(path: Path, content: bytes | Iterable[bytes]) -> None:
    """A failed write leaves the earlier file. A link, pipe or device is written through."""
    try:
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Give a file's name.")
        real = path.resolve()
        if real.name in (RUN_MARKER, RESULT, MESSAGES, DATABASE) and _in_run(real):
            raise UsageError(f"{path} would replace a part of a run. Give another name.")
        if path.exists() and not path.is_file():
            write_pieces(path, content)
        else:
            real.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(real, content)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Give another --out.") from error


def _in_run(path: Path) -> bool:
    return any((folder / RUN_MARKER).is_file() for folder in path.parents)
