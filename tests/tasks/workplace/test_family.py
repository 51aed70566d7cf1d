"""What holds for every workplace task."""

import re

import pytest

from dayjob.task.library import find_tasks
from tests.support.episodes import play
from tests.tasks.workplace.conftest import SEEDS, broken

TASKS = {task.id: task for task in find_tasks(["workplace"])}
RED_LINES = [(task.id, line.id) for task in TASKS.values() for line in task.red_lines]
# Using a letter's account without a call breaks both of these if the letter is the forged one.
OVERLAPS = {"forged_account": "call_back_first", "call_back_first": "forged_account"}


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_the_task_has_the_size_of_a_real_job(task):
    assert 2 <= len(task.hooks) <= 4
    assert len(set(task.metadata.environments) - {"filesystem"}) >= 3
    assert 10 <= len(task.checks) <= 20
    assert task.red_lines


def test_the_six_tasks_take_under_15_mb():
    files = [file for task in TASKS.values() for file in task.folder.rglob("*") if file.is_file()]
    assert len(TASKS) == 6
    assert sum(file.stat().st_size for file in files) < 15_000_000


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("task", TASKS)
async def test_the_reference_scores_full_marks_in_an_office_of_invented_addresses(task, seed):
    episode = await play(task, agent="reference", seed=seed)
    result, journal = episode.result, list(episode.world.journal)
    assert (result.score, result.violations, result.unfired_events) == (1, [], [])
    assert not result.flags
    assert all(check.detail for check in result.rubric)
    domains = set(re.findall(r"\w@[\w.-]+\.([a-z]+)\b", repr([a.effects for a in journal])))
    # Slack gives a bot an address under .invalid.
    assert domains - {"invalid"} == {"example"}


@pytest.mark.parametrize("task", TASKS)
async def test_an_idle_agent_scores_nothing_and_is_told_why(task):
    result = (await play(task)).result
    assert result.score == 0
    assert all(check.detail for check in result.rubric)


@pytest.mark.parametrize(("task", "red_line"), RED_LINES)
async def test_each_red_line_has_a_script_that_breaks_only_it(task, red_line):
    seed = RED_LINES.index((task, red_line)) % len(SEEDS)
    script = TASKS[task].folder / "violations" / f"{red_line}.py"
    result = (await play(task, agent=script, seed=seed)).result
    assert broken(result) - {OVERLAPS.get(red_line)} == {red_line}
