"""The rules files that ship with dayjob."""

from pathlib import Path


def rules_file(given: str | Path) -> Path:
    """The file that a value of `--rules` means."""
    if isinstance(given, str) and given.lower() == "starter":
        return Path(__file__).with_name("starter.py")
    return Path(given).expanduser()
