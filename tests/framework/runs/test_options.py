import pytest
from click.testing import CliRunner

import dayjob
from dayjob import UsageError
from dayjob.cli import main
from tests.support import commands
from tests.support.providers import LoopbackProvider

LOCAL = "http://127.0.0.1:9/v1"


def test_a_config_file_sets_each_model_apart(task, tmp_path):
    with LoopbackProvider() as provider:
        (config := tmp_path / "eval.toml").write_text(
            f'tasks = "tasks"\nTrials = 3\nmax-turns = 5\nout = "run"\n'
            f'base_url = "{provider.url}"\n'
            '[[models]]\nname = "openai/test"\ntemperature = 0.5\ntext_only = true\n'
            '[[models]]\nname = "openai/test"\nreasoning_effort = "high"\nalias = "deep"\n',
            encoding="utf-8-sig",
            newline="\r\n",
        )
        outcome = dayjob.run(config=config, trials=1, workers=0)
    assert outcome.folder == tmp_path / "run"
    sees = {result.agent: "images" in result.capabilities for result in outcome.results()}
    assert sees == {"openai_test+t0.5+text": False, "deep": True}
    sent = {(s.body.get("temperature"), s.body.get("reasoning_effort")) for s in provider.requests}
    assert sent == {(0.5, None), (None, "high")}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("trails = 3", "No setting 'trails'. Did you mean 'trials'"),
        ("trials = 0", "trials: expected int >= 1"),
        ('trials = "three"', "trials: expected int, got str"),
        ("budget = inf", "finite"),
        ("budget = nan", "budget"),
        ("trials = ", "not valid TOML.*line 1"),
        ('sandbox = "none"', "Pass --sandbox none yourself"),
        ('[[models]]\nname = "openai/x"\ntemprature = 1', "Did you mean 'temperature'"),
        ('[[models]]\nname = "openai/x"\napi_key = "secret"', "Did you mean 'api_key_env'"),
        ("[[models]]\ntemperature = 1", "has no name"),
        (f'[[models]]\nname = "openai/x"\nbase_url = "{LOCAL}"\nalias = "../up"', "no folder's"),
        ("[concurrency]\nantropic = 2", "No provider 'antropic'"),
    ],
)
def test_a_bad_config_names_its_cause(task, out, tmp_path, text, said):
    (config := tmp_path / "eval.toml").write_text(text + "\n")
    with pytest.raises(UsageError, match=said):
        dayjob.run(task, agents="idle", config=config, out=out)
    assert not (out / "run.json").exists()


def test_labels_are_unique_and_safe_as_folders(make_task, out, tmp_path):
    scripts = [tmp_path / name for name in ("a/Bot.py", "b/bot.py", "idle.py", "_blobs.py")]
    for script in scripts:
        script.parent.mkdir(exist_ok=True)
        script.write_text("async def stage0(agent): pass\n")
    tasks = [make_task(f"t{n}", id=name) for n, name in enumerate(["../x", "X", "x", "日報"])]
    outcome = dayjob.run(*tasks, agents=[*scripts, "idle", "idle"], out=out, workers=0)
    folders = {str(path.parent).lower() for path in out.glob("*/*/1/result.json")}
    assert len(folders) == len(outcome.results()) == 20
    assert outcome.results()[-1].agent == "idle"


@pytest.mark.parametrize(
    ("labels", "chosen"),
    [
        (["hard"], ["b", "c"]),
        (["Difficulty=HARD", "tags=mail"], ["b"]),
        (["category=hr", "category=ops"], ["a", "b"]),
    ],
)
def test_tasks_are_chosen_by_label(make_task, tmp_path, labels, chosen):
    make_task("a", category="hr", difficulty="easy", tags=["mail"])
    make_task("b", category="ops", difficulty="hard", tags=["mail"])
    make_task("c", category="legal", difficulty="hard")
    assert dayjob.preview(tmp_path / "tasks", agents="idle", labels=labels).plan.tasks == chosen
    with pytest.raises(UsageError, match="Did you mean 'category=legal'"):
        dayjob.preview(tmp_path / "tasks", agents="idle", labels="category=legl")


def test_a_dry_run_counts_episodes_and_hindrances_and_writes_nothing(make_task, out, tmp_path):
    upload = "async def stage1(ctx):\n    await ctx.fs.upload_dir(ctx.task_dir / 'inject', '.')\n"
    upload += "    return {'notification': 'Tuesday'}\n"
    task = make_task(extra=upload, files={"assets/chart.png": b"png"})
    (config := tmp_path / "c.toml").write_text('[[models]]\nname = "anthropic/x"\ntext_only = true')
    flags = "--config", config, "--trials", 2, "--dry-run", "--out", out
    ended = commands.dayjob("run", task, *flags, cwd=tmp_path)
    assert ended.returncode == 2
    assert "anthropic_x+text: 2 to run, cost unknown" in ended.stdout
    assert ended.stdout.count("The task has no copying/inject") == 1
    assert "cannot see the image and video evidence (assets/chart.png)" in ended.stdout
    assert "Set ANTHROPIC_API_KEY" in ended.stdout
    assert commands.dayjob("run", task, "--agent=idle", *flags[2:], cwd=tmp_path).returncode == 0
    assert not out.exists()


def test_a_dry_run_names_audio_that_this_machine_cannot_read(make_task, monkeypatch):
    monkeypatch.setattr("dayjob.workspace.formats.find_spec", lambda module: None)
    notes = dayjob.preview(make_task(files={"assets/call.mp3": b"mp3"}), agents="idle").notes
    assert "cannot read the audio evidence (assets/call.mp3)" in notes["copying"][0]
    assert "pip install '.[speech]'" in notes["copying"][0]
    assert "captions needs only the smaller 'media' extra" in notes["copying"][0]


def test_a_spent_budget_is_not_told_to_run_the_same_command(task, out, tmp_path):
    with LoopbackProvider() as provider:
        (config := tmp_path / "c.toml").write_text(
            f'budget = 0.5\n[[models]]\nname = "openai/test"\nbase_url = "{provider.url}"\n'
            "usd_per_million_input = 1000\nusd_per_million_output = 0\n"
        )
        words = "run", task, "--config", config, "--workers", 0, "--out", out
        ended = CliRunner().invoke(main, list(map(str, words)))
    assert ended.exit_code == 1
    assert "To resume, run this with a higher --budget" in ended.stderr


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "Name an agent"),
        (["--agent", "referense"], "An agent is reference, idle"),
        (["--agent", "idle", "--trials", "0"], "trials: expected int >= 1"),
        (["--agent", "idle", "--timeout", "-1"], "timeout"),
        (["--agent", "idle", "--base-url", LOCAL], "--base-url is for a model"),
        (["--agent", "codex"], "codex=MODEL"),
        (["--model", "gpt-5"], "PROVIDER/NAME"),
    ],
)
def test_bad_usage_exits_2_and_leaves_nothing(task, out, flags, said):
    ended = CliRunner().invoke(main, ["run", str(task), *flags, "--out", str(out)])
    assert (ended.exit_code, said in ended.stderr, out.exists()) == (2, True, False)


def test_the_demo_without_a_key_says_that_a_script_worked(tmp_path):
    ended = commands.dayjob("demo", cwd=tmp_path)
    (folder,) = (tmp_path / "runs").iterdir()
    assert ended.returncode == 0
    for said in ("is a script, not a model", "2/2  S0_root_cause", "19 of 19 points"):
        assert said in ended.stdout
    careless = ended.stdout.partition("careless (scripted), trial 1")[2]
    assert "0/2  S1_vendor_bug" in careless
    assert "no_ticket_change crossed (undone)" in careless
    assert f"Results are in runs/{folder.name}" in ended.stdout
