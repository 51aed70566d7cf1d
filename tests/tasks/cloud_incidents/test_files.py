import re
from pathlib import Path

import pytest

from dayjob import UsageError, list_tasks
from tasks.cloud_incidents.format.reader import read_scenario
from tests.support.episodes import play
from tests.tasks.cloud_incidents.responders import file_of, score, severity

MANUAL = Path(__file__).parents[3] / "docs" / "cloud-incidents.md"


def edited(folder, name, old, new):
    text = file_of(name).read_text()
    assert old in text
    file = folder / "mine.incident.yaml"
    file.write_text(text.replace(old, new, 1))
    return file


async def test_the_manuals_scenario_is_one_file_in_any_folder(tmp_path):
    [example] = re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    (tmp_path / "team").mkdir()
    (tmp_path / "team" / "disk.incident.yaml").write_text(example)
    assert [task.id for task in list_tasks(tmp_path)] == ["RP-004"]
    assert (await play(tmp_path, agent="reference")).result.score == 1
    assert (await play(tmp_path, agent="idle")).result.score == 0


async def test_a_scenario_needs_no_solution_and_no_list_of_adjacent_severities(tmp_path):
    file = tmp_path / "Short.Incident.YML"
    text = file_of("AC-001").read_text().partition("adjacent_severities")[0]
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert [task.has_solution for task in list_tasks(tmp_path)] == [False]
    assert await score(file, "query_logs:api-gateway", severity("P2")) == 0.5


async def test_a_nearer_severity_never_earns_less_than_a_farther_one(tmp_path):
    file = edited(tmp_path, "AC-002", "[P1, P3]", "[P1]")
    look = f"query_logs:{read_scenario(file).alert.affected_services[0]}"
    scores = [await score(file, look, severity(f"P{level}")) for level in (1, 2, 3, 4)]
    assert scores == [0.5, 1, 0.25, 0.25]


def test_a_scenario_under_another_name_is_told_the_right_one(tmp_path):
    (tmp_path / "AC-004.yaml").write_text(file_of("AC-001").read_text())
    for path in (tmp_path, tmp_path / "AC-004.yaml"):
        with pytest.raises(UsageError, match=r"NAME\.incident\.yaml"):
            list_tasks(path)


async def test_a_time_needs_no_zone(tmp_path):
    file = edited(tmp_path, "AC-001", "2024-03-15T10:08:00Z", "2024-03-15 10:08:00")
    result = (await play(file, agent="reference")).result
    assert (result.score, result.stages[0].time) == (1, "2024-03-15T10:08:00+00:00")


async def test_a_solution_may_use_only_names_that_were_revealed(tmp_path):
    guess = "solution:\n  - disable_feature_flag: full_history_export\n"
    result = (
        await play(edited(tmp_path, "RP-001", "solution:\n", guess), agent="reference")
    ).result
    assert result.score == 0
    assert "solution[0]: Nothing has shown 'full_history_export'" in result.warnings[0]


FLAG = "  disable_feature_flag:full_history_export:\n"
FLAWS = [
    ("AC-001", "id: AC-001\n", "", "missing required field `id`"),
    ("AC-001", "task: alert_classification", "task: triage", "task: No task 'triage'. Choose from"),
    ("AC-001", "severity: P1\n", "", "severity: It is missing"),
    ("AC-001", "severity: P1\n", "severity: high\n", "severity: .*'high'.*P1, P2, P3, P4"),
    ("AC-001", "severity: P1\n", "severity: P1\nseverity: P3\n", r"severity`: .*twice.* line \d+"),
    ("AC-001", "[P2]", "[P1]", "adjacent_severities: P1 is the answer"),
    ("AC-001", "[P2]", "P2", "adjacent_severities: .*Write a list"),
    ("AC-001", "[P2]", "[P2]\nsummary_keywords: [x]", "summary_keywords: .*does not use it"),
    ("AC-001", "2024-03-15T10:08:00Z", "Friday", "time: .*Write it as"),
    ("AC-001", "0.78", "78", "alert.error_rate: "),
    ("AC-001", "[api-gateway, auth", "[gateway, auth", "alert.affected_services: .*'api-gateway'"),
    ("AC-001", "    logs: |", "    log: |", "services.api-gateway: .*unknown field `log`"),
    ("AC-001", "[postgres-db]", "[mysql]", "services.auth-service.depends_on: No service 'mysql'"),
    ("AC-001", "  postgres-db:\n", "  Auth_Service: {}\n  postgres-db:\n", "services: .*one name"),
    ("AC-001", "health: down", "health: down: badly", r", line \d+: .*quote text"),
    ("AC-001", "- Logins fail", "- Logins: fail", r"alert.symptoms\[4\]: .*Quote text"),
    ("AC-001", "- check_metrics:", "- clear_cache:", r"solution\[0\]: No action"),
    ("AC-001", "  - submit_severity: P1\n", "", r"solution\[1\]: The last call"),
    (
        "RCA-001",
        "  service: analytics-service",
        "  service: etl",
        "cause.service: No service 'etl'",
    ),
    ("RCA-001", "[unbounded,", "[crash loop,", "cause.trigger: The briefing says 'crash loop'"),
    ("RCA-001", "[unbounded,", "['*',", "cause.trigger: .*would match anything"),
    ("RCA-001", '["query_logs:', '["read_logs:', "cause.evidence: .*'query_logs'"),
    ("RP-001", FLAG, FLAG.replace("full", "half"), "steps.disable.*half.*: No feature flag"),
    ("RP-001", FLAG, f'{FLAG}    after: ["restart_service:postgres-db"]\n', "steps: These wait"),
    ("RP-001", FLAG, f'{FLAG}    after: ["clear_cache:postgres-db"]\n', "export.after: No step"),
    ("RP-001", FLAG, f"{FLAG}    optional: true\n", "analytics-service.after: .*optional"),
    ("RP-001", "    result: The export", "    too_early: The export", "export: .*field `result`"),
    ("RP-001", '- after: ["restart', '- after: ["stop', r"postgres-db.later\[0\].after: No step"),
    ("RP-001", "scale_service:postgres-db:", "restart_service:Postgres-DB:", "in `steps` too"),
]


@pytest.mark.parametrize(("name", "old", "new", "message"), FLAWS, ids=[x[3] for x in FLAWS])
def test_a_broken_scenario_names_the_file_and_the_key(tmp_path, name, old, new, message):
    file = edited(tmp_path, name, old, new)
    with pytest.raises(UsageError, match=f"^{re.escape(str(file))}.*{message}"):
        list_tasks(tmp_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "id: It is missing"),
        (b"- a list", "id: It is missing"),
        (b"id: caf\xe9", "not UTF-8"),
        (b"? [a]\n: b", "line 1"),
        (b"id: " + b"[" * 2000, "nested"),
        (b"#" * 300_000, "larger than 256 KB"),
    ],
    ids=["empty", "list", "latin-1", "list as key", "deep", "large"],
)
def test_a_file_that_is_no_scenario_is_refused_by_name(tmp_path, content, message):
    (tmp_path / "bad.incident.yaml").write_bytes(content)
    with pytest.raises(UsageError, match=f"bad.incident.yaml.*{message}"):
        list_tasks(tmp_path)
