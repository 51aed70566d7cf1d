"""`dayjob doctor`."""

import json
import subprocess
import sys
from importlib.metadata import metadata

from click.testing import CliRunner

import dayjob
from dayjob.cli import main
from dayjob.sandbox import detect


def test_it_covers_the_sandbox_and_every_extra():
    found = {each.name: each for each in dayjob.doctor()}
    assert set(metadata("dayjob").get_all("Provides-Extra")) - {"dev"} <= set(found)
    assert found["shell"].ok == (detect() == "bubblewrap")
    assert all(each.ok != bool(each.fix) for each in found.values())


def test_a_missing_extra_gets_its_command_and_is_no_failure(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.chdir(tmp_path)
    for arguments, status in (
        (["doctor"], 0),
        (["serve", "incident_postmortem", "--mcp"], 2),
        (["run", "incident_postmortem", "--agent=cmd:true", "--sandbox=none"], 2),
    ):
        outcome = CliRunner().invoke(main, arguments)
        assert (outcome.exit_code, "pip install '.[mcp]'" in outcome.output) == (status, True)


def test_a_poor_machine_is_described_and_no_key_is_shown(tmp_path):
    (tmp_path / ".env").write_text("OPENAI_API_KEY=made-up-for-this-test\n")
    (package := tmp_path / "broken-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[dayjob.services]\nbroken = absent:SERVICE\n")
    command = [sys.executable, "-m", "dayjob", "doctor", "--json"]
    done = subprocess.run(command, env={"PATH": str(tmp_path)}, cwd=tmp_path, capture_output=True)
    found = {each["name"]: each for each in json.loads(done.stdout)}
    assert "apt-get install bubblewrap" in found["shell"]["fix"]
    assert found["codex"]["fix"] == "npm install -g @openai/codex"
    assert (found["openai"]["ok"], found["anthropic"]["ok"]) == (True, False)
    assert b"made-up" not in done.stdout + done.stderr
    assert (done.returncode, found["services"]["detail"][:20]) == (1, "broken does not load")
