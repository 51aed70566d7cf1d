"""What episodes and checkers may share, so that a long job stays quick."""

import dayjob
from dayjob.worlds import planned_once
from tests.support.episodes import play, write_task

PLAN = """
from types import SimpleNamespace
from dayjob.worlds import planned_once

class Plan(SimpleNamespace): ...

@planned_once
def plan(seed):
    print("planned", seed)
    return Plan(answer=f"first {seed}")
"""
TASK = """
from .plan import plan

SHARED_PLAN = True

async def stage0(ctx): ...

def RUBRIC(setup):
    answer = plan(setup.seed).answer
    return {"stage0": [{"id": answer, "checker": lambda c: c.text("a") == answer, "weight": 1}]}
"""
ORACLE = """
from .plan import plan

def STAGES(setup):
    async def day(agent):
        await agent.call("write_file", path="a", content=plan(setup.seed).answer)
    return [day]
"""
READERS = """
async def stage0(ctx):
    ctx.reads = []
    await ctx.fs.write_file("a", "0")

async def stage1(ctx):
    assert await ctx.read_once(read, "a") == "0"
    await ctx.fs.write_file("a", "1")
    assert await ctx.read_once(read, "a") == "1"

async def read(ctx, path):
    ctx.reads.append(ctx.stage)
    return ctx.text(path)

async def is_today(ctx):
    return await ctx.read_once(read, "a") == str(ctx.stage)

async def count(ctx):
    return ctx.reads

METRICS = {"reads": count}
RUBRIC = {
    f"stage{day}": [{"id": f"{day}{n}", "checker": is_today, "weight": 1} for n in "abc"]
    for day in range(2)
}
"""


def job(tmp_path, source=TASK):
    return write_task(tmp_path / "job", source, files={"plan.py": PLAN, "solution.py": ORACLE})


async def plans_made(task, capsys):
    for _ in range(2):
        assert (await play(task, agent="reference", seed=4)).result.score == 1
    return "".join(capsys.readouterr()).count("planned")


async def test_a_shared_plan_is_made_once_and_not_for_a_listing(tmp_path, capsys):
    [entry] = dayjob.list_tasks(job(tmp_path))
    assert (entry.id, entry.checks) == ("job", None)
    assert await plans_made(job(tmp_path), capsys) == 1


async def test_other_tasks_share_nothing(tmp_path, capsys):
    assert await plans_made(job(tmp_path, TASK.replace("True", "False")), capsys) == 4


async def test_an_edit_ends_the_sharing(tmp_path):
    await play(task := job(tmp_path))
    (task / "plan.py").write_text(PLAN.replace("first", "second"))
    assert [check.id for check in (await play(task)).result.rubric] == ["second 0"]


def test_a_plan_lasts_while_it_is_used_or_recent():
    made = []

    @planned_once
    class Plan:
        def __init__(self, seed):
            made.append(seed)

    held = Plan(0)
    for seed in (1, 2, 3, 3, 2, 1):
        Plan(seed)
    assert Plan(0) is held
    assert made == [0, 1, 2, 3, 1]


async def test_checkers_of_one_moment_share_a_reading_and_hooks_never_do(tmp_path):
    result = (await play(write_task(tmp_path / "job", READERS))).result
    assert (result.score, result.metrics["reads"]) == (1, [0, 1, 1, 1])
