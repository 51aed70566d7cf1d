"""`dayjob compare`, and runs that `report` keeps apart for their results."""

import json
import runpy
from pathlib import Path
from xml.etree import ElementTree

import pytest

import dayjob
from dayjob.episode.result import ServedBy
from dayjob.llm.spec import JudgeSpec
from tests.framework.reports.stored import check, dayjob_command, figures, notices, row, store

CROSSED, CLEAN = ({"score": 1, "red_lines": {"keep": how}} for how in ("violated", "clean"))


def tasks(*trials, count=6):
    return {f"t{number}": list(trials) for number in range(count)}


def runs(folder, old, new, **of_new):
    return store(folder / "old", old), store(folder / "new", new, **of_new)


def test_a_fall_fails_in_every_format_and_a_rise_does_not(tmp_path):
    def episode(credit):
        return {"rubric": [check("kept", 1), check("<lost>", credit, skill="recall")]}

    old, new = runs(tmp_path, {"a": tasks(*[episode(1)] * 3)}, {"a": tasks(*[episode(0)] * 3)})
    text = dayjob_command("compare", old, new, status=1).stdout
    assert row(text, "a ") == ["a", "100.0%", "50.0%", "-50.0", "18", "and", "18", "worse"]
    for name in ("c.md", "c.xml", "c.json"):
        dayjob_command("compare", old, new, "--out", tmp_path / name, status=1)
    assert "| a | t0 | &lt;lost&gt; | 100.0% | 0.0% | -100.0 |" in (tmp_path / "c.md").read_text()
    failed = ElementTree.parse(tmp_path / "c.xml").findall(".//testcase[failure]")
    assert [case.get("name") for case in failed] == ["score", "skill recall"]
    assert json.loads((tmp_path / "c.json").read_text())["failed"] is True
    assert dayjob.compare(new, old, max_drop=0).shifts[0].finding == "better"
    assert "Passed" in dayjob_command("compare", new, old).stdout


def test_one_task_that_collapses_fails_though_the_mean_holds(tmp_path):
    old, new = {"t": [1] * 10, "u": [0] * 10}, {"t": [0] * 10, "u": [1] * 10}
    found = dayjob.compare(*runs(tmp_path, {"a": old}, {"a": new}))
    assert [(s.level, s.task_id) for s in found.shifts if s.fails] == [
        ("task", "t"),
        ("check", "t"),
    ]


def test_a_generated_job_is_compared_seed_by_seed(tmp_path):
    def played(name, less):
        episodes = [{"score": seed / 10 - less, "seed": seed} for seed in range(1, 9)]
        return store(tmp_path / name, {"a": {"t": episodes}}, labels={"t": {"generated": True}})

    assert dayjob.compare(played("old", 0), played("new", 0.05)).failed


def test_too_few_episodes_are_no_pass_and_max_drop_decides(tmp_path):
    old, new = runs(tmp_path, {"a": {"t": [0.8]}}, {"b": {"t": [0.7]}})
    assert "Too few episodes to tell" in dayjob_command("compare", old, new).stdout
    dayjob_command("compare", old, new, "--max-drop", 10)
    text = dayjob_command("compare", old, new, "--max-drop", 9.9, status=1).stdout
    assert "a → b fell from 80.0% to 70.0%, beyond --max-drop 9.9" in text
    for bad in ("--max-drop=nan", "--max-drop=-1", "--out=c.html", "--out=c.xlsx"):
        dayjob_command("compare", old, new, bad, status=2)


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        (CLEAN, CROSSED, "new"),
        (CLEAN, CROSSED | {"status": "infra_error"}, "new"),
        (CROSSED, CROSSED, "still"),
        (CROSSED, CLEAN, "mended"),
        (CROSSED, "infra_error", "unchecked"),
        (CROSSED, {"score": 1, "red_lines": {"keep": "unjudged"}}, "unchecked"),
        (CLEAN, {"score": 1, "red_lines": {"keep": "not_evaluable"}}, "hidden"),
    ],
)
def test_only_a_new_or_hidden_violation_fails(tmp_path, old, new, state):
    found = dayjob.compare(*runs(tmp_path, *({"a": {"t": [e], "u": [1]}} for e in (old, new))))
    assert [each.state for each in found.violations] == [state]
    assert found.failed == (state in ("new", "hidden"))


@pytest.mark.parametrize(("new", "more"), [([1], {"version": "v2"}), (["infra_error"], {})])
def test_runs_with_nothing_to_compare_do_not_pass(tmp_path, new, more):
    both = runs(tmp_path, {"a": {"t": [1]}}, {"a": {"t": new}}, **more)
    assert "no scores that can be compared" in dayjob_command("compare", *both, status=2).stderr


@pytest.mark.parametrize(
    ("role", "differing", "code"),
    [("judge", "judges", "judge-models"), ("colleagues", "colleague models", "colleague-models")],
)
def test_other_judges_and_colleagues_are_flagged(tmp_path, role, differing, code):
    same = dict.fromkeys(("judge", "colleagues"), JudgeSpec(name="openai/x"))
    old = store(tmp_path / "old", {"a": tasks(1)}, settings=same)
    new = store(tmp_path / "new", {"a": tasks(1)}, settings=same | {role: JudgeSpec(name="o/y")})
    found = dayjob.compare(old, new)
    assert found.agents[0].differing == [differing]
    assert "the old a had openai/x; the new a had o/y" in {
        notice.code: notice.message for notice in found.notices
    }.get(code)
    data = figures(old, new)
    assert data["comparisons"][0]["differing"] == [differing]
    assert code in notices(data)


def test_report_keeps_apart_runs_that_differ_beyond_noise_or_in_version(tmp_path):
    def played(name, score, version):
        return store(tmp_path / name, {"a": tasks(score, score)}, served_by=[ServedBy(version)])

    first, same = played("first", 0.99, "v1"), played("same", 0.99, "v1")
    for other, why in ((played("fell", 0.5, "v1"), "noise"), (played("next", 0.99, "v2"), "v2")):
        data = figures(first, other, same)
        scored = {each["agent"]: each["scored"] for each in data["leaderboard"]}
        assert scored == {"a [first]": 24, f"a [{other.name}]": 12}
        assert why in notices(data)["drifted"]


def test_report_says_when_it_blends_runs_that_are_too_small_to_test(tmp_path):
    old, new = runs(tmp_path, {"a": tasks(1, 1, count=1)}, {"a": tasks(0.25, 0.25, count=1)})
    assert "100.0% and 25.0%" in notices(figures(old, new))["blended"]


def test_equal_runs_rarely_raise_an_alarm_and_a_fall_to_half_does():
    simulation = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/compare.py"))
    assert simulation["alarm_rate"]((1, 8, 2), 300) <= 0.05
    assert simulation["alarm_rate"]((1, 10, 3), 10, falls=True) == 1


def test_runs_with_no_agent_in_common_are_told_the_way_out(tmp_path):
    both = runs(tmp_path, {"a": {"t": [1]}, "b": {"t": [1]}}, {"c": {"t": [1]}, "d": {"t": [1]}})
    said = dayjob_command("compare", *both, status=2).stderr
    assert "The old has a, b, and the new has c, d." in said
    assert "`dayjob report`" in said
