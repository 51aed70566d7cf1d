"""Video and audio: frames, caption tracks and speech."""

import hashlib
import io
import os
import re
import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from dayjob.errors import InfraError
from dayjob.workspace.documents import decode
from dayjob.workspace.pictures import encoded
from dayjob_services.core import Image, InvalidError, TooLargeError, decode_text
from dayjob_services.core.waiting import off_the_clock

if TYPE_CHECKING:
    from av.container import InputContainer

MAX_FRAME_PIXELS = 8192 * 4320
MAX_SPEECH_SECONDS = 2 * 3600
DEFAULT_SPEECH_MODEL = "small"
_DEFAULT_FRAMES = 4
_MAX_FRAMES_DECODED = 3000
_SAMPLE_RATE = 16_000
_SLACK_SECONDS = 1
# Playlist formats would make FFmpeg open other files and addresses that the content names.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,mp3,wav,ogg,flac,aac", "protocol_whitelist": ""}
_STYLING = re.compile(r"\{\\[^}]*\}")
_SPEECH = threading.Lock()
_TRANSCRIPTS: dict[tuple[str, bytes], list[str]] = {}


class Survey(NamedTuple):
    """In seconds, `length` is what the file holds and `declared` is what its header says."""

    length: float
    declared: float
    captions: list[str]
    has_sound: bool

    @property
    def cut_off(self) -> bool:
        return self.declared - self.length > _SLACK_SECONDS


def survey(content: bytes) -> Survey:
    """Read a recording's length and captions, without decoding its sound or pictures."""
    with _opened(content) as container:
        origin = (container.start_time or 0) / 1e6
        track = container.streams.subtitles[0].index if container.streams.subtitles else None
        length, captions = 0.0, []
        for packet in container.demux():
            tick = packet.dts if packet.pts is None else packet.pts
            if tick is None or packet.time_base is None:
                continue
            start = float(tick * packet.time_base) - origin
            if packet.stream.type in ("video", "audio"):
                length = max(length, start + float((packet.duration or 0) * packet.time_base))
            elif packet.stream.index == track:
                lines = (getattr(each, "dialogue", b"") for each in packet.decode())
                captions += [
                    f"[{_minutes_and_seconds(start)}] {_caption(line)}" for line in lines if line
                ]
        declared = (container.duration or 0) / 1e6
        if not length:
            raise InvalidError("it is empty, or cut off at its start")
        found = Survey(length, declared, captions, bool(container.streams.audio))
        return found if found.cut_off else found._replace(length=declared or length)


def read_frames(content: bytes, length: float, times: Sequence[float] | None) -> dict[float, Image]:
    """What is on the screen at each time; at a few even steps if `times` is `None`."""
    if times is None:
        times = [round(length * (n + 0.5) / _DEFAULT_FRAMES, 1) for n in range(_DEFAULT_FRAMES)]
    elif not all(0 <= time <= length + 0.05 for time in times):
        raise InvalidError(f"times must be from 0 to {length:.1f} seconds")
    with _opened(content) as container:
        if not container.streams.video:
            return {}
        return {time: _frame_at(container, time) for time in times}


def speech_model_name() -> str:
    """The name or folder of the faster-whisper model that the user chose."""
    return os.environ.get("DAYJOB_SPEECH_MODEL", DEFAULT_SPEECH_MODEL)


def transcribe(file_name: str, content: bytes) -> list[str]:
    """Remembered, since every trial of a task reads the same recordings, one at a time."""
    name = speech_model_name()
    key = name, hashlib.sha256(content).digest()
    if key not in _TRANSCRIPTS:
        with off_the_clock(), _SPEECH:
            if key not in _TRANSCRIPTS:
                samples = decode(file_name, _samples, content)
                _TRANSCRIPTS[key] = _transcribed(samples, _speech_model(name))
    return _TRANSCRIPTS[key]


def _transcribed(samples: Any, model: Any) -> list[str]:
    # One temperature, so that the same recording always gives the same words.
    segments, _ = model.transcribe(samples, temperature=0, vad_filter=True)
    return [
        f"[{_minutes_and_seconds(segment.start)}] {segment.text.strip()}" for segment in segments
    ]


def _minutes_and_seconds(seconds: float) -> str:
    minutes, rest = divmod(max(int(seconds), 0), 60)
    return f"{minutes}:{rest:02}"


def _opened(content: bytes) -> "InputContainer":
    import av

    return av.open(io.BytesIO(content), "r", container_options=_OPTIONS, metadata_errors="replace")


def _caption(line: bytes) -> str:
    return " ".join(_STYLING.sub("", decode_text(line)).split())


def _frame_at(container: "InputContainer", time: float) -> Image:
    stream = container.streams.video[0]
    if stream.width * stream.height > MAX_FRAME_PIXELS:
        raise TooLargeError("its frames are larger than 8K")
    wanted = (stream.start_time or 0) + round(time / (stream.time_base or 1))
    container.seek(wanted, stream=stream)
    shown = None
    for count, frame in enumerate(container.decode(stream)):
        if shown is not None and (frame.pts or 0) > wanted:
            break
        if count == _MAX_FRAMES_DECODED:
            raise TooLargeError(f"it has no key frame near {time:g} seconds")
        shown = frame
    if shown is None:
        raise InvalidError(f"it has no frame at {time:g} seconds")
    return encoded(shown.to_image().rotate(shown.rotation, expand=True))  # type: ignore[no-untyped-call]


def _samples(content: bytes) -> Any:
    import av
    import numpy

    resampler = av.AudioResampler("flt", "mono", _SAMPLE_RATE)
    pieces, count = [], 0
    with _opened(content) as container:
        if not container.streams.audio:
            raise InvalidError("it has no sound")
        for frame in container.decode(audio=0):
            for piece in resampler.resample(frame):
                pieces.append(piece.to_ndarray()[0])
                count += piece.samples
            if count > MAX_SPEECH_SECONDS * _SAMPLE_RATE:
                raise TooLargeError(f"it is longer than {MAX_SPEECH_SECONDS // 3600} hours")
    return numpy.concatenate(pieces)


@cache
def _speech_model(name: str) -> Any:
    try:
        from faster_whisper import WhisperModel

        return WhisperModel(name, device="cpu", compute_type="int8")
    except Exception as error:
        # Not a tool error: the agent would lose points for evidence that we failed to show.
        raise InfraError(
            f"The speech model {name!r} could not be loaded ({type(error).__name__}). "
            "Set DAYJOB_SPEECH_MODEL to a faster-whisper model's name or folder."
        ) from error
