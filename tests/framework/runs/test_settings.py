import json

import dayjob

GIVEN = {"seed": 7, "timeout": 30.0, "max_turns": 9, "sandbox": "none"}


def settings_in(run):
    settings = json.loads((run / "run.json").read_text())["settings"]
    return {name: value for name, value in settings.items() if value not in (None, {})}


def test_a_run_stores_only_the_settings_that_bear_on_results(task, out):
    dayjob.run(task, agents="idle", workers=0, max_retries=1, out=out, **GIVEN)
    assert settings_in(out) == GIVEN


def test_a_fork_inherits_the_limits_but_never_a_missing_sandbox(task, out, tmp_path):
    dayjob.run(task, agents="idle", workers=0, out=out, **GIVEN)
    forked = dayjob.fork(
        out / "idle/copying/1", 1, agents="idle", workers=0, max_turns=3, out=tmp_path / "fork"
    )
    inherited = {"seed": 0, "timeout": 30.0, "max_turns": 3, "sandbox": "auto"}
    assert settings_in(forked.folder) == inherited
    assert [result.seed for result in forked.results()] == [7]
