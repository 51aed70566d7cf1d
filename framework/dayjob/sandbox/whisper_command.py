#!/usr/bin/env python
"""Transcribe recordings, with the usual options of OpenAI's `whisper`. Other ones are ignored."""

# This file runs inside the sandbox, where dayjob cannot be imported.
import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

_FORMATS = ("txt", "srt", "vtt", "json")


def _time(seconds: float, mark: str = ".") -> str:
    minutes, rest = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest // 1000:02}{mark}{rest % 1000:03}"


def _span(segment: dict[str, Any], mark: str = ".") -> str:
    return f"{_time(segment['start'], mark)} --> {_time(segment['end'], mark)}"


def _files(segments: list[dict[str, Any]], language: str) -> dict[str, str]:
    texts = [each["text"] for each in segments]
    whole = {"text": " ".join(texts), "segments": segments, "language": language}
    return {
        "txt": "".join(f"{text}\n" for text in texts),
        "srt": "".join(f"{n}\n{_span(x, ',')}\n{x['text']}\n\n" for n, x in enumerate(segments, 1)),
        "vtt": "WEBVTT\n\n" + "".join(f"{_span(x)}\n{x['text']}\n\n" for x in segments),
        "json": json.dumps(whole, ensure_ascii=False),
    }


def main() -> None:
    parser = argparse.ArgumentParser("whisper", description=__doc__, allow_abbrev=False)
    parser.add_argument("audio", nargs="+", type=Path)
    parser.add_argument("--model", help="ignored: this machine has one model")
    parser.add_argument("--language", help="a code such as en or zh; by default it is detected")
    parser.add_argument("--task", choices=("transcribe", "translate"), default="transcribe")
    parser.add_argument("--output_dir", "-o", type=Path, default=Path())
    parser.add_argument("--output_format", "-f", choices=(*_FORMATS, "all"), default="all")
    # Each of Whisper's other options has a value, which must not be taken for a recording.
    unknown = parser.parse_known_args()[1]
    for name in {each.partition("=")[0] for each in unknown if each.startswith("--")}:
        parser.add_argument(name, nargs="?")
    options, _ = parser.parse_known_args()

    from faster_whisper import WhisperModel

    model = WhisperModel(os.environ["WHISPER_MODEL"], device="cpu", compute_type="int8")
    # A language given by its name is detected instead.
    language = options.language if options.language in model.supported_languages else None
    for path in options.audio:
        if not path.is_file():
            sys.exit(f"whisper: no file {path}")
        heard, about = model.transcribe(str(path), language, options.task, temperature=0)
        segments = [{"start": x.start, "end": x.end, "text": x.text.strip()} for x in heard]
        for segment in segments:
            print(f"[{_span(segment)}] {segment['text']}")
        options.output_dir.mkdir(parents=True, exist_ok=True)
        for suffix, text in _files(segments, about.language).items():
            if options.output_format in (suffix, "all"):
                (options.output_dir / f"{path.stem}.{suffix}").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
