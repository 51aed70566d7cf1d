"""Pieces of the report that the browser shows only when asked: episodes, files and images."""

import json
from collections.abc import Callable
from pathlib import Path

from markupsafe import Markup

from dayjob.errors import UsageError
from dayjob.reports.destination import write_file

MAX_EMBEDDED_CHARACTERS = 16_000_000

AddPart = Callable[[str, Callable[[], str]], None]
"""Takes a part's key, and a function that gives its markup."""


class Parts:
    """A small report holds its parts. A large one has each in a script file beside it.

    They are scripts because a page opened from a disk may load nothing else.
    """

    def __init__(self, out: Path | None) -> None:
        self.embedded: dict[str, Markup] = {}
        self.folder: Path | None = None
        is_stream = out is None or (out.exists() and not out.is_file())
        self._place = None if out is None or is_stream else out.with_name(f"{out.stem}_files")
        self._keys: set[str] = set()
        self._size = 0

    def add(self, key: str, make: Callable[[], str]) -> None:
        if key not in self._keys:
            self.put(key, make())

    def put(self, key: str, markup: str) -> None:
        self._keys.add(key)
        self._size += len(markup)
        self.embedded[key] = Markup(markup)
        if self._size <= MAX_EMBEDDED_CHARACTERS:
            return
        if self._place is None:
            raise UsageError("This report is too large for one page. Add --out FILE.html.")
        self.folder = self._place
        while self.embedded:
            key, markup = self.embedded.popitem()
            script = f"dayjobPart({json.dumps(key)}, {json.dumps(markup)});\n"
            write_file(self.folder / f"{key}.part.js", script.encode())

    def remove_stale(self) -> None:
        """An earlier report's transcripts must not travel on with this one."""
        for path in self._place.glob("*.part.js") if self._place else ():
            if self.folder is None or path.name.removesuffix(".part.js") not in self._keys:
                path.unlink()
