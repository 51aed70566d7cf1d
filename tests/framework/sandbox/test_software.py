"""What the shell has: the prompt's list, and the `whisper` command."""

import json
import runpy
import sys
from types import SimpleNamespace

import pytest

from dayjob.sandbox import detect, software
from tests.support.episodes import play, write_task

TASK = """
async def stage0(ctx):
    return {"notification": "Hello.", "time": "2026-03-19T09:00:00+00:00"}

async def anything(ctx):
    return True

RUBRIC = {"stage0": [{"id": "anything", "checker": anything, "weight": 1}]}
"""


@pytest.mark.skipif(detect("auto") != "bubblewrap", reason="needs bubblewrap")
async def test_the_prompt_lists_what_the_shell_has(tmp_path, monkeypatch):
    (model := tmp_path / "model").mkdir()
    (tmp_path / "blob").write_text("weights\n")
    (model / "model.bin").symlink_to(tmp_path / "blob")
    monkeypatch.setenv("DAYJOB_SPEECH_MODEL", str(model))
    importable = software._importable
    monkeypatch.setattr(software, "_importable", lambda x: x == "faster_whisper" or importable(x))
    programs, libraries, printed = list(software.programs()), list(software.libraries()), []
    find = f"import importlib.util as u; print(*filter(u.find_spec, {libraries}))"
    command = f"""cat $WHISPER_MODEL/model.bin; python -c "{find}"
        for name in {" ".join(programs)}; do command -v $name >/dev/null && echo $name; done"""

    async def work(agent):
        printed.extend((await agent.call("shell", command=command))["output"].splitlines())

    episode = await play(write_task(tmp_path / "desk", TASK), work)
    weights, modules, *found = printed
    assert (weights, found[0]) == ("weights", "whisper")
    listed = f"Programs include {', '.join(found)}. Python has {', '.join(modules.split())}."
    assert listed in str(episode.messages[0])


def test_a_refused_download_names_the_cause_and_the_way_out(monkeypatch):
    def download_model(name):
        raise OSError("403 Forbidden")

    module = SimpleNamespace(download_model=download_model)
    monkeypatch.setitem(sys.modules, "faster_whisper", module)
    monkeypatch.setattr(software, "speech_model_folder", lambda: None)
    with pytest.raises(SystemExit, match=r"403 Forbidden\n.*DAYJOB_SPEECH_MODEL"):
        software.download_speech_model()


def test_whisper_takes_the_usual_options_and_writes_the_usual_files(tmp_path, monkeypatch, capsys):
    def transcribe(path, language, task, temperature):
        heard = SimpleNamespace(start=1.5, end=62, text=" Roll back.")
        return [heard], SimpleNamespace(language=language)

    model = SimpleNamespace(supported_languages=["en"], transcribe=transcribe)
    module = SimpleNamespace(WhisperModel=lambda *_, **__: model)
    monkeypatch.setitem(sys.modules, "faster_whisper", module)
    monkeypatch.setenv("WHISPER_MODEL", "any")
    monkeypatch.setattr(sys, "argv", ["whisper", "--fp16", "False", "a.wav", "--language", "en"])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.wav").touch()
    runpy.run_path(str(software.WHISPER), run_name="__main__")
    assert capsys.readouterr().out == "[00:00:01.500 --> 00:01:02.000] Roll back.\n"
    assert (tmp_path / "a.srt").read_text() == "1\n00:00:01,500 --> 00:01:02,000\nRoll back.\n\n"
    assert json.loads((tmp_path / "a.json").read_text())["language"] == "en"
