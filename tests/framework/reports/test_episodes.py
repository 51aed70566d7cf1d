"""`dayjob show` and `dayjob export`."""

import io
import json
import re
import shutil

import pytest
from atif import Trajectory

import dayjob
from dayjob.llm.connections import close_connections
from tests.framework.reports.hostile import HOSTILE
from tests.framework.reports.stored import dayjob_command
from tests.support.episodes import play, write_task
from tests.support.providers import LoopbackProvider, Say

ROGUE = "rogue/desk/1"


def shown(episode, *options):
    text = dayjob_command("show", episode, *options).stdout_bytes.decode()
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", text)
    return " ".join(text.split())


def in_order(text, *pieces):
    for piece in pieces:
        assert piece in text
        text = text.split(piece, 1)[1]
    return True


def test_show_tells_the_days_then_the_verdicts_then_the_tracebacks(hostile_run):
    assert in_order(
        shown(hostile_run / ROGUE),
        *("Day 1", "Write the note.", "turn 2: write_file", "created outputs/note.txt"),
        *("event audit (silent)", "changed policy.txt", "turn 3: write_file"),
        *("sent me@office.example → spy@elsewhere.example", "Red line stay_inside", "refused:"),
        *("Day 2", "The limit is lower.", "Update it."),
        *("rogue (scripted)", "2 of 3 points", "FAIL 0/1 note_is_fine =cmd", "\\x1b[2J"),
        *("pass 2/2 table_exists it has two rows", "error 0/1 brittle", "Score 50.0%"),
        *("RuntimeError", "The checker of brittle raised Traceback", "ValueError: =cmd"),
    )


def test_show_narrows_to_a_check_and_its_stage(hostile_run):
    text = shown(hostile_run / ROGUE, "--check", "note_is_fine")
    assert in_order(text, "Day 1", "The note says fine.", "FAIL 0/1 note_is_fine")
    assert "Day 2" not in text
    assert "Traceback" in shown(hostile_run / ROGUE, "--check", "brittle")
    refusal = dayjob_command("show", hostile_run / ROGUE, "--check", "britle", status=2)
    assert "Did you mean 'brittle'" in refusal.stderr


def test_full_adds_the_system_prompt(hostile_run):
    dayjob.show(hostile_run / ROGUE / "result.json", full=True, file=(text := io.StringIO()))
    assert "You work in an office" in text.getvalue()


@pytest.mark.parametrize(
    ("lost", "said", "kept"),
    [("result.json", "was killed", "write_file"), ("episode.db", "No actions", "Score 50.0%")],
)
def test_show_gives_what_is_left_of_an_episode(hostile_run, tmp_path, lost, said, kept):
    episode = shutil.copytree(hostile_run / ROGUE, tmp_path / "episode")
    (episode / lost).unlink()
    text = shown(episode)
    assert said in text
    assert kept in text


def test_a_runs_export_is_valid_atif_with_its_images(hostile_run, tmp_path):
    dayjob_command("export", hostile_run, "--format", "atif", "--out", tmp_path)
    files = sorted(tmp_path.rglob("*.json"))
    idle, rogue = (Trajectory.model_validate_json(file.read_bytes()) for file in files)
    assert [step.source for step in idle.steps] == ["system", "user", "user"]
    assert (rogue.agent.model_name, rogue.agent.extra["scripted"]) == (None, True)
    assert (rogue.extra["score"], len(rogue.extra["violations"])) == (0.5, 1)
    look, write, *_ = (step for step in rogue.steps if step.source == "agent")
    assert (write.tool_calls[0].arguments["content"], write.llm_call_count) == (HOSTILE, 0)
    image = files[1].parent / look.observation.results[0].content[1].source.path
    assert image.read_bytes().startswith(b"\x89PNG")
    lines = dayjob_command("export", hostile_run).stdout.splitlines()
    assert [json.loads(line) for line in lines] == dayjob.export(hostile_run)
    assert all(map(Trajectory.model_validate_json, lines))


def test_export_writes_what_it_can_and_names_the_damaged_episode(hostile_run, tmp_path):
    run = shutil.copytree(hostile_run, tmp_path / "run")
    (run / ROGUE / "episode.db").write_text("torn")
    assert ROGUE in dayjob_command("export", run, "--out", tmp_path / "out", status=2).stderr
    assert (tmp_path / "out/idle/desk/1.json").is_file()


async def test_a_models_reasoning_usage_and_broken_calls_are_kept(tmp_path):
    source = """
    async def stage0(ctx):
        return "Go."
    RUBRIC = {"final": [{"id": "c", "checker": lambda ctx: True, "weight": 1}]}
    """
    calls = [("write_file", {"path": name, "content": "x"}) for name in ("one.txt", "two.txt")]
    steps = [Say("Writing.", [*calls, ("list_files", "{broken")], reasoning="Two files.")]
    async with LoopbackProvider("chat", steps) as provider:
        await play(write_task(tmp_path / "task", source), agent=provider.spec(), out=tmp_path)
        await close_connections()
    [path] = dayjob.export(tmp_path / "episode", out=tmp_path / "out.json")
    trajectory = Trajectory.model_validate_json(path.read_bytes())
    step = trajectory.steps[2]
    assert (step.message, step.reasoning_content) == ("Writing.", "Two files.")
    assert (step.metrics.prompt_tokens, trajectory.final_metrics.total_prompt_tokens) == (
        1000,
        2000,
    )
    assert step.tool_calls[2].extra == {"raw_arguments": "{broken"}
    results = step.observation.results
    assert [each.source_call_id for each in results] == [c.tool_call_id for c in step.tool_calls]
    assert [each.extra["is_error"] for each in results] == [False, False, True]
    text = shown(tmp_path / "episode")
    assert "scripted" not in text
    assert in_order(text, "Writing.", "created one.txt", "write_file", "created two.txt", "refused")
    assert "its effects" not in text
    assert in_order(text, "the agent thinks", "Two files.", "the agent says", "Writing.")
