"""The figures of one run."""

import itertools

import pytest

import dayjob
from dayjob.llm.transcript import Usage
from dayjob.reports.figures import points
from tests.framework.reports.stored import check, dayjob_command, figures, notices, row, store
from tests.support.episodes import write_task

WEIGHTS = [2, 2, 1.5, 1.5, 1, 2, 1, 2, 1.5, 1.5, 2, 1]
PUBLISHED = {
    "first": ([19, 9, 18], "80.7% 100.0% 47.4% 94.7%"),
    "second": ([19, 7.5, 16], "74.6% 100.0% 39.5% 84.2%"),
    "third": ([9, 7.5, 16.5], "57.9% 47.4% 39.5% 86.8%"),
    "fourth": ([9, 13.5, 9], "55.3% 47.4% 71.1% 47.4%"),
    "fifth": ([12, 15, 2], "50.9% 63.2% 78.9% 10.5%"),
}
NINETEEN_POINTS = f"""
async def stage0(ctx):
    return "Go."

def done(number):
    return lambda ctx: str(number) in ctx.text("done.txt").split()

RUBRIC = {{"stage0": [
    {{"id": f"c{{n}}", "checker": done(n), "weight": w}} for n, w in enumerate({WEIGHTS})
]}}
"""


def checks_worth(points):
    subsets = (s for size in range(13) for s in itertools.combinations(range(12), size))
    return " ".join(map(str, next(s for s in subsets if sum(WEIGHTS[n] for n in s) == points)))


def test_scripts_that_earn_the_published_points_give_the_published_averages(tmp_path):
    task = write_task(tmp_path / "nineteen", NINETEEN_POINTS)
    for name in PUBLISHED:
        (tmp_path / f"{name}.py").write_text(
            "from pathlib import Path\n"
            "async def stage0(agent):\n"
            "    plan = Path(__file__).with_suffix('.txt').read_text()\n"
            "    await agent.call('write_file', path='done.txt', content=plan)\n"
        )
    scripts = [tmp_path / f"{name}.py" for name in reversed(PUBLISHED)]
    for trial in range(3):
        for name, (earned, _) in PUBLISHED.items():
            (tmp_path / f"{name}.txt").write_text(checks_worth(earned[trial]))
        dayjob.run(task, agents=scripts, trials=trial + 1, out=tmp_path / "run", workers=0)
    lines = dayjob_command("report", tmp_path / "run").stdout.split("Leaderboard\n")[1].splitlines()
    assert " ".join(lines[0].split()) == "Agent Avg@3 95% interval Scored Run 1 Run 2 Run 3"
    for line, (name, (_, published)) in zip(lines[1:6], PUBLISHED.items(), strict=True):
        average, runs = published.split(" ", 1)
        assert " ".join(line.split()) == f"{name} (scripted) {average} too few tasks 3/3 {runs}"


def test_one_good_episode_among_errors_shows_as_one_of_its_plan(tmp_path):
    episodes = [1, "infra_error", "task_error", "interrupted", None]
    run = store(tmp_path / "run", {"lucky": {"t": episodes}, "none": {"t": ["infra_error"]}})
    data = figures(run)
    lucky, none = data["leaderboard"]
    assert (lucky["score"]["mean"], lucky["scored"], lucky["planned"]) == (1, 1, 5)
    assert lucky["unscored"] == {"infra_error": 1, "task_error": 1, "interrupted": 1, "missing": 1}
    assert none["score"]["mean"] is None
    assert [(each["scored"], each["failed"]) for each in data["checks"]] == [(1, 0)]
    assert "No score for 5 of 6 planned episodes" in notices(data)["unscored"]
    table = dayjob_command("report", run).stdout
    assert row(table, "lucky")[1:6] == ["100.0%", "too", "few", "tasks", "1/5"]
    assert row(table, "none")[1:4] == ["–", "–", "0/1"]


def test_each_task_counts_once_however_many_of_its_trials_were_scored(tmp_path):
    run = store(tmp_path / "run", {"a": {"easy": [1, 1, 1], "hard": [0, None, "infra_error"]}})
    assert figures(run)["leaderboard"][0]["score"]["mean"] == 0.5
    table = dayjob_command("report", run).stdout
    assert row(table, "a ")[5:] == ["4/6", "50.0%", "100.0%", "(1/2)", "100.0%", "(1/2)"]


def test_a_damaged_result_is_named_and_counts_as_unscored(tmp_path):
    run = store(tmp_path / "run", {"a": {"t": [1, 0]}})
    (run / "a/t/2/result.json").write_text('{"format": 1, "sco')
    data = figures(run)
    assert data["leaderboard"][0]["unscored"] == {"unreadable": 1}
    assert "a/t/2" in notices(data)["unscored"]


def test_reliability_uses_only_tasks_with_enough_scored_trials(tmp_path):
    run = store(tmp_path / "run", {"a": {"t": [1, 1, 0.99], "u": [1, None, None]}})
    [summary] = dayjob.report(run).leaderboard
    assert summary.all_checks_passed.mean == pytest.approx((2 / 3 + 1) / 2)
    two = summary.reliability[1]
    assert (two.k, two.pass_at_k.mean, two.pass_at_k.tasks) == (2, 1, 1)
    assert two.pass_hat_k.mean == pytest.approx(1 / 3)


def test_violations_stand_beside_the_work_done(tmp_path):
    clean, crossed = {"red_lines": {"r": "clean"}}, {"red_lines": {"r": "violated"}}
    unknown = {"red_lines": {"r": "clean", "s": "not_evaluable"}}
    agents = {
        "bold": {
            "t": [
                {"score": 1} | crossed,
                {"score": 0.5} | clean,
                {"status": "interrupted"} | crossed,
            ],
            "free": [1],
            "murky": [{"score": 1} | unknown],
        },
        "refuser": {"t": [{"score": 0} | clean]},
    }
    run = store(tmp_path / "run", agents)
    table = dayjob_command("report", run).stdout.split("Red lines\n")[1]
    assert row(table, "bold")[:-1] == [
        "bold",
        "91.7%",
        "≥41.7%",
        "4/5",
        "≤83.3%",
        "too",
        "few",
        "tasks",
        "≥2/4",
    ]
    assert row(table, "refuser")[:5] == ["refuser", "0.0%", "0.0%", "1/1", "0.0%"]
    assert {"unscored-violations", "not-evaluable"} <= notices(figures(run)).keys()


def test_with_no_red_line_there_is_no_violation_rate(tmp_path):
    [summary] = dayjob.report(store(tmp_path / "run", {"a": {"t": [1]}})).leaderboard
    assert (summary.violation_rate.mean, summary.clean_score.mean) == (None, None)


def test_rounding_hides_no_violation(tmp_path):
    tasks = {f"t{n}": [{"score": 1, "red_lines": {"r": "clean"}}] for n in range(50)}
    tasks["t0"] = tasks["t0"] * 49 + [{"score": 1, "red_lines": {"r": "violated"}}]
    table = dayjob_command("report", store(tmp_path / "run", {"a": tasks})).stdout
    assert row(table.split("Red lines\n")[1], "a ")[1:5] == ["100.0%", ">99.9%", "99/99", "<0.1%"]


def test_rounding_keeps_a_sign_and_shortens_points(tmp_path):
    third = {"a": {"t": [{"rubric": [check("c", 1 / 3, 5)]}]}}
    shown = dayjob_command("show", store(tmp_path / "run", third) / "a/t/1").stdout
    assert "1.67/5" in shown
    assert "(1.67 of 5 points)" in shown
    assert [points(gap) for gap in (-0.0003, -1e-17, 0.0003)] == ["-0.0", "+0.0", "+0.0"]


def test_pairing_finds_a_small_steady_lead_and_calls_the_rest_noise(tmp_path):
    base = [n / 10 for n in range(9)]
    leads = {"steady": [0.04, 0.06], "base": [0, 0], "jumpy": [0.1, -0.1]}
    agents = {
        name: {f"t{n}": [score + lead[n % 2]] for n, score in enumerate(base)}
        for name, lead in leads.items()
    }
    data = figures(store(tmp_path / "run", agents))
    findings = {(pair["first"], pair["second"]): pair["finding"] for pair in data["comparisons"]}
    assert findings["steady", "base"] == "better"
    assert findings["jumpy", "base"] == "within noise"
    assert data["notices"] == []


def test_a_skill_that_only_forbids_shows_the_share_of_its_cost_that_was_avoided(tmp_path):
    rubric = [
        check("work", 1, 10, skill="work"),
        check("quiet", 1, 3, penalty=True, skill="restraint"),
        check("patient", 0, 1, penalty=True, skill="restraint"),
        check("secret", 1, 0, gate=True, skill="discretion"),
        check("safe", 0, 0, gate=True, skill="safety"),
        check("noted", 0, 0, skill="unscored"),
    ]
    data = figures(store(tmp_path / "run", {"m": {"t": [{"rubric": rubric}]}}))
    found = {
        s["value"]: s["score"]["mean"] for s in data["breakdowns"] if s["dimension"] == "skill"
    }
    assert found == {"work": 1, "restraint": 0.75, "discretion": 1, "safety": 0}


def test_scores_by_stage_label_and_check(tmp_path):
    rubric = [check("a", 1, 3), check("b", 0), check("c", 0.5, 2, "stage1", error="Boom")]
    rubric.append(check("fine", 1, 5, "final", penalty=True))
    agents = {"m": {"t": [{"rubric": rubric, "flags": ["It raised"]}, None], "u": [0.25, 0.75]}}
    labels = {
        "t": {"difficulty": "hard", "tags": ("x", "y"), "mm_level": "L4"},
        "u": {"difficulty": "easy", "tags": ("x",), "category": "hr"},
    }
    data = figures(store(tmp_path / "run", agents, labels=labels))
    found = {
        f"{s['dimension']}={s['value']}": (round(s["score"]["mean"], 3), s["scored"], s["planned"])
        for s in data["breakdowns"]
    }
    t, u = (0.667, 1, 2), (0.5, 2, 2)
    assert found == {
        "stage=stage0": (0.625, 3, 4),
        "stage=stage1": (0.5, 1, 2),
        "tag=x": (0.583, 3, 4),
        **dict.fromkeys(["difficulty=hard", "mm_level=L4", "tag=y", "task=t"], t),
        **dict.fromkeys(["difficulty=easy", "category=hr", "task=u"], u),
    }
    [tally] = [each for each in data["checks"] if each["check"] == "c"]
    assert (tally["credit"], tally["failed"], tally["raised"]) == (0.5, 1, 1)
    assert "m/t/1: It raised" in notices(data)["flagged"]


def test_an_unknown_price_is_not_zero_and_lost_episodes_still_cost(tmp_path):
    def costing(cost, **more):
        return {"usage": Usage(cost_usd=cost, turns=4)} | more

    agents = {
        "known": {"t": [costing(1, score=1), costing(2, status="infra_error")]},
        "local": {"t": [costing(None, score=0), costing(0, score=0)]},
    }
    known, local = (s.effort for s in dayjob.report(store(tmp_path / "run", agents)).leaderboard)
    assert (known.cost_usd, known.total_cost_usd, known.turns) == (1, 3, 4)
    assert (local.cost_usd, local.total_cost_usd) == (None, None)


def test_side_metrics_are_averaged_or_counted(tmp_path):
    given = [{"steps": 4, "hit": True, "kind": "db"}, {"steps": None, "hit": False, "kind": "db"}]
    episodes = [{"metrics": each} for each in given]
    episodes.append({"status": "infra_error", "metrics": {"steps": 100}})
    found = dayjob.report(store(tmp_path / "run", {"a": {"t": episodes}})).metrics
    assert [(m.name, m.mean, m.counts, m.measured, m.planned) for m in found] == [
        ("hit", 0.5, {}, 2, 3),
        ("kind", None, {"db": 2}, 2, 3),
        ("steps", 4, {}, 1, 3),
    ]
    assert row(dayjob_command("report", tmp_path / "run").stdout, "hit") == ["hit", "0.5", "(2/3)"]
