import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from dayjob import UsageError, list_tasks
from dayjob.cli import main
from tests.support.episodes import write_task

SOUND = """
async def stage0(ctx):
    return "Go."

async def done(ctx):
    return True

RUBRIC = {"stage0": [{"id": "done", "checker": done, "weight": 2}]}
"""


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("del METADATA", "METADATA is missing"),
        ("del METADATA['id']", "missing required field `id`"),
        ("METADATA['environments'] = ['emial']", "Did you mean 'email'?"),
        ("METADATA['timeout_seconds'] = 'long'", "timeout_seconds"),
        ("METADATA['env_config'] = {'email': {'users': {'al': {}}}}", "users['al'] needs an"),
        ("async def stage2(ctx): pass", "stage1 is missing"),
        ("def stage1(ctx): pass", "stage1 is not an async function"),
        ("RUBRIC['stage1'] = []", "RUBRIC['stage1'] would never run"),
        ("RUBRIC['final'] = RUBRIC['stage0']", "duplicate id, 'done'"),
        ("RUBRIC['stage0'][0]['weight'] = -1", "(done) has the weight -1"),
        ("RUBRIC['stage0'][0]['weight'] = float('nan')", "(done) has the weight nan"),
        ("RUBRIC['stage0'][0]['checker'] = 'done'", "(done) has no checker"),
        ("RUBRIC = {}", "no weight to earn"),
        ("def broken(:", "line 10"),
        ("import no_such_library", "line 10: ModuleNotFoundError"),
    ],
)
def test_breach_of_the_contract_names_the_file_and_the_field(tmp_path, addition, message):
    folder = write_task(tmp_path / "flawed", SOUND + addition)
    with pytest.raises(UsageError) as raised:
        list_tasks(folder)
    assert str(folder / "task.py") in str(raised.value)
    assert message in str(raised.value)


def test_folder_is_searched_at_any_depth(tmp_path):
    write_task(tmp_path / "a/b/deep", SOUND, files={"assets/task.py": "not a task"})
    write_task(tmp_path / "shallow", SOUND)
    listed = CliRunner().invoke(main, ["list", str(tmp_path), "--json"])
    entries = json.loads(listed.stdout)
    assert [(entry["id"], entry["weight"]) for entry in entries] == [("deep", 2), ("shallow", 2)]


def test_two_tasks_with_one_id_are_refused(tmp_path):
    write_task(tmp_path / "a", SOUND, id="same")
    write_task(tmp_path / "b", SOUND, id="same")
    with pytest.raises(UsageError, match="both have the id 'same'"):
        list_tasks(tmp_path)


def test_a_mistyped_folder_gets_a_suggestion(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(main, ["new", "refunds"])
    assert "Did you mean 'refunds'?" in CliRunner().invoke(main, ["list", "refund"]).stderr


def test_unknown_task_is_bad_usage_with_a_suggestion():
    listed = CliRunner().invoke(main, ["list", "incident_postmortm"])
    assert listed.exit_code == 2
    assert "Did you mean 'incident_postmortem'?" in listed.stderr


def test_built_in_tasks_keep_their_family_when_installed_under_a_link(tmp_path):
    write_task(tmp_path / "site/dayjob_tasks/chores/sweep", SOUND)
    (tmp_path / "link").symlink_to(tmp_path / "site")
    command = [sys.executable, "-m", "dayjob", "list", "--json"]
    listed = subprocess.check_output(command, env={"PYTHONPATH": str(tmp_path / "link")})
    assert [(task["id"], task["family"]) for task in json.loads(listed)] == [("sweep", "chores")]
