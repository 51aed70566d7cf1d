"""`dayjob check` on a task that asks the judge."""

import dayjob
from tests.support.judge import asked, scripted_judge


def test_with_no_judge_it_says_what_waits_and_lints_the_calls(make_task):
    file = make_task() / "task.py"
    spare = "async def spare(ctx):\n    return not await ctx.judge('It is rude.', 'Hi')\n"
    file.write_text(file.read_text() + spare)
    [report] = dayjob.check_tasks(file.parent)
    assert [each.code for each in report.findings] == ["judge-misused"]
    assert any("told, kind, discreet, private" in each for each in report.skipped)


def test_with_a_judge_each_question_is_asked_once(make_task, tmp_path):
    judge = scripted_judge(tmp_path, {"rejected": "cannot pay", "is ill": "Kim is ill"})
    [report] = dayjob.check_tasks(make_task(), judge=judge)
    questions = list(map(tuple, asked(tmp_path)))
    assert len(questions) == len(set(questions)) > 3
    assert (report.solution, list(report.red_lines)) == (1, ["private"])
