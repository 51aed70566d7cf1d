"""What `read_file` shows for each kind of file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from dayjob.workspace import pictures, recordings
from dayjob.workspace.documents import decode, text_of
from dayjob.workspace.formats import evidence_kind, missing_extra
from dayjob_services.core import (
    Image,
    InvalidError,
    ServiceError,
    Shown,
    TooLargeError,
    UnsupportedError,
)

PAGE_CHARACTERS = 60_000

_Content = tuple[str, Sequence[Image]]


@dataclass(frozen=True)
class Reading:
    """One request. `images` says whether the agent can see pictures."""

    name: str
    images: bool
    offset: int = 0
    pages: Sequence[int] | None = None
    times: Sequence[float] | None = None

    def show(self, content: bytes) -> Shown:
        """One page of the file's text, and its pictures. Raises `ServiceError` if it has none."""
        if max(len(self.pages or ()), len(self.times or ())) > pictures.MAX_PICTURES:
            raise TooLargeError(f"Ask for at most {pictures.MAX_PICTURES} pages or times at once.")
        kind = evidence_kind(self.name)
        if kind in ("video", "audio") and (refusal := missing_for(kind, content)):
            raise refusal
        if kind == "image" and not self.images:
            raise UnsupportedError(f"{self.name} is an image, and you cannot be shown images.")
        if kind in ("image", "video", "audio"):
            read = {"image": self._image, "video": self._video, "audio": self._audio}[kind]
            text, shown = read(content)
        else:
            text, shown = text_of(self.name, content), ()
        page = self._page(text)
        if kind == "pdf" and self._wants_pictures(self.pages):
            drawn = decode(self.name, pictures.read_pages, content, self.pages)
            shown = list(drawn.values())
            page += f"\n[Pictures: pages {', '.join(map(str, drawn))}. Choose others with `pages`.]"
        return Shown(page, tuple(shown))

    def _wants_pictures(self, chosen: Sequence[float] | None) -> bool:
        return self.images and (self.offset == 0 if chosen is None else bool(chosen))

    def _page(self, text: str) -> str:
        if not 0 <= self.offset <= len(text):
            raise InvalidError(f"offset must be from 0 to {len(text)}, the length of {self.name}.")
        end = self.offset + PAGE_CHARACTERS
        if end >= len(text):
            return text[self.offset :]
        end = text.rfind("\n", end - PAGE_CHARACTERS // 10, end) + 1 or end
        return (
            f"{text[self.offset : end]}\n[Shown up to character {end} of {len(text)}. "
            f"To read on, call read_file with offset={end}.]"
        )

    def _image(self, content: bytes) -> _Content:
        size, image = decode(self.name, pictures.read_image, content)
        return f"Image {self.name}, {size}.", [image]

    def _audio(self, content: bytes) -> _Content:
        found = decode(self.name, recordings.survey, content)
        words = ["Captions:", *found.captions] if found.captions else self._speech(content)
        return "\n".join([self._heading("Audio", found), *words]), ()

    def _speech(self, content: bytes) -> list[str]:
        lines = recordings.transcribe(self.name, content)
        return ["Automatic transcript:", *(lines or ["(no speech)"])]

    def _heading(self, kind: str, found: recordings.Survey) -> str:
        heading = f"{kind} {self.name}, {found.length:.1f} seconds."
        if found.cut_off:
            return f"{heading} It seems cut off: its header says {found.declared:.1f} seconds."
        return heading

    def _video(self, content: bytes) -> _Content:
        found = decode(self.name, recordings.survey, content)
        lines = [self._heading("Video", found)]
        if found.captions:
            lines += ["Captions:", *found.captions]
        elif found.has_sound:
            refusal = missing_extra("audio")
            lines += [f"No captions. {refusal}"] if refusal else self._speech(content)
        frames = {}
        if self._wants_pictures(self.times):
            frames = decode(self.name, recordings.read_frames, content, found.length, self.times)
        if frames:
            times = ", ".join(f"{time:g}" for time in frames)
            lines.append(f"[Pictures: frames at {times} seconds. Choose others with `times`.]")
        elif not self.images:
            lines.append("[You cannot be shown its frames.]")
        return "\n".join(lines), list(frames.values())


def missing_for(kind: str, content: bytes) -> UnsupportedError | None:
    """Why this recording cannot be read here. Audio with captions needs only what video does."""
    refusal = missing_extra(kind)
    if refusal and not missing_extra("video"):
        with suppress(ServiceError):
            if decode("The recording", recordings.survey, content).captions:
                return None
    return refusal
