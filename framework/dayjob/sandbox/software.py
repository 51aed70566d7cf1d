"""The programs and libraries for office work that an agent's shell has on this machine."""

import os
import shutil
import site
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from dayjob.sandbox.backend import SYSTEM_PATH
from dayjob.workspace.recordings import speech_model_name

WHISPER = Path(__file__).with_name("whisper_command.py")
_PROGRAMS = ("ffmpeg", "ffprobe", "pdftotext", "git", "jq", "curl", "sqlite3")
_LIBRARIES = ("docx", "openpyxl", "pptx", "pymupdf", "pdfplumber", "reportlab", "PIL", "pandas")


def programs() -> dict[str, bool]:
    """Whether the shell has each program."""
    path = os.pathsep.join([str(Path(sys.prefix, "bin")), SYSTEM_PATH])
    found = {name: bool(shutil.which(name, path=path)) for name in _PROGRAMS}
    return {"whisper": speech_model_folder() is not None, **found}


def libraries() -> dict[str, bool]:
    """Whether the shell's Python has each library."""
    return {name: _importable(name) for name in _LIBRARIES}


def software_guide() -> str:
    """A line for the agent's system prompt."""
    lists = {"Programs include": programs(), "Python has": libraries()}
    present = {words: [name for name in found if found[name]] for words, found in lists.items()}
    return " ".join(f"{words} {', '.join(names)}." for words, names in present.items() if names)


def speech_model_folder() -> Path | None:
    """Where the speech model is, if it is on this machine already. It never downloads one."""
    if not _importable("faster_whisper"):
        return None
    name = speech_model_name()
    folder = Path(name) if Path(name).is_dir() else _downloaded(name)
    return folder.resolve() if folder and (folder / "model.bin").is_file() else None


def download_speech_model() -> None:
    """Fetch the speech model, since the sandbox has no network to do so. Exits if it cannot."""
    from faster_whisper import download_model

    if speech_model_folder() is not None:
        return
    try:
        download_model(speech_model_name())
    except (OSError, ValueError) as error:
        sys.exit(
            f"The speech model {speech_model_name()!r} could not be downloaded: {error}\n"
            "Try again, or set DAYJOB_SPEECH_MODEL to the folder of a faster-whisper model."
        )
    _downloaded.cache_clear()


@cache
def _downloaded(name: str) -> Path | None:
    from faster_whisper import download_model

    try:
        return Path(download_model(name, local_files_only=True))
    except (OSError, ValueError):
        return None


@cache
def _importable(module: str) -> bool:
    spec = find_spec(module)
    # The sandbox does not show the user's own packages.
    return bool(spec and spec.origin and not spec.origin.startswith(site.getusersitepackages()))
