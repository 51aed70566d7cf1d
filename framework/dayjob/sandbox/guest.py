"""What a sandbox needs to hold an agent program."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Guest(NamedTuple):
    """`shown` has the host's path for each read-only place. The host serves `ports` itself."""

    shown: Mapping[Path, Path]
    ports: Sequence[int]
