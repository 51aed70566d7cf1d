"""Faults that show only on another Python or in another locale."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from dayjob.cli import main
from tests.support.episodes import write_task

ROOT = Path(__file__).parents[1]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """In Debian 12's 3.11.2, `(?:ab?c)*+` matches "a". Write `(?>(?:ab?c)*)` instead."""
    assert POSSESSIVE_GROUP.search("(?:ab?c)*+")
    found = [
        f"{path.relative_to(ROOT)}:{number}"
        for folder in ("framework", "mock_services", "tasks")
        for path in (ROOT / folder).rglob("*.py")
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1)
        if POSSESSIVE_GROUP.search(line)
    ]
    assert found == []


TASK = """
async def stage0(ctx):
    return {"notification": "Work.", "time": "2026-03-16T09:00:00+00:00"}

RUBRIC = {"stage0": [{"id": "any", "checker": lambda ctx: True, "weight": 1}]}
"""


@pytest.mark.parametrize("command", ["list", "check"])
def test_json_is_utf8_in_any_locale(tmp_path, command):
    task = write_task(tmp_path / "task", TASK, id="請求")
    outcome = CliRunner(charset="latin-1").invoke(main, [command, str(task), "--json"])
    assert json.loads(outcome.stdout_bytes)[0]["task_id"] == "請求"
