"""Every format carries the figures, and none lets an agent's text act."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from openpyxl import load_workbook
from rich.console import Console

import dayjob
from dayjob.reports import escaping
from dayjob.reports.formats import FORMATS
from dayjob.reports.records import SECTIONS
from dayjob.reports.terminal import print_leaderboard
from dayjob.runs.folder import Run
from tests.framework.reports.hostile import HOSTILE
from tests.framework.reports.stored import check, dayjob_command, figures, store

ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\ufffe]")
FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\n=1", " =1", "＝1"]


def printed(run, *options):
    return dayjob_command("report", run, *options).stdout_bytes.decode()


def sheets(run):
    content = dayjob_command("report", run, "--format", "xlsx").stdout_bytes
    return {sheet.title: list(sheet.iter_rows()) for sheet in load_workbook(io.BytesIO(content))}


@pytest.mark.parametrize("form", [form for form in FORMATS if form != "xlsx"])
def test_text_formats_say_scripted_and_hold_no_control_character(hostile_run, form):
    outcome = dayjob_command("report", hostile_run, "--format", form)
    text = outcome.stdout_bytes.decode()
    assert "scripted" in text
    assert "=cmd" in text
    assert not ACTIVE.search(text + outcome.stderr_bytes.decode())


def test_json_keeps_the_text_exactly(hostile_run):
    [episode] = [each for each in figures(hostile_run)["episodes"] if each["agent"] == "rogue"]
    assert episode["metrics"]["quoted"] == HOSTILE.replace("\r", "\n")
    assert episode["red_lines_crossed"] == ["stay_inside"]


def test_the_terminal_shows_markup_as_text(hostile_run):
    assert "[red]rich[/red]" in " ".join(printed(hostile_run).split())


def test_no_cell_of_a_spreadsheet_is_a_formula(tmp_path):
    episodes = [
        {"rubric": [check(text, 0, detail=text)], "flags": [text], "metrics": {text: text}}
        for text in [*FORMULAS, "=" + "x" * 40_000]
    ]
    run = store(tmp_path / "run", {"=a": {"@t": episodes}, "b": {"@t": [1]}})
    cells = [cell for rows in sheets(run).values() for row in rows for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    texts = [cell.value for cell in cells if isinstance(cell.value, str)]
    for section in SECTIONS:
        rows = csv.reader(io.StringIO(printed(run, "--format", "csv", "--section", section)))
        texts += [cell for row in rows for cell in row]
    assert {f"'{formula}" for formula in FORMULAS} <= set(texts)
    assert not [text for text in texts if text.lstrip().startswith(tuple("=+-@＝"))]


def test_spreadsheets_hold_numbers_and_leave_an_unscored_episode_empty(tmp_path):
    run = store(tmp_path / "run", {"a": {"t": [0.25, "infra_error", None]}})
    rows = list(csv.DictReader(io.StringIO(printed(run, "--format", "csv"))))
    assert [(row["status"], row["score"]) for row in rows] == [
        ("scored", "0.25"),
        ("infra_error", ""),
        ("missing", ""),
    ]
    header, first = ([cell.value for cell in row] for row in sheets(run)["leaderboard"])
    leader = dict(zip(header, first, strict=False))
    wanted = {"scripted": False, "score": 0.25, "scored": 1, "planned": 3, "run_1": 0.25}
    assert wanted.items() <= leader.items()


def test_junit_tells_failures_from_unscored_episodes(tmp_path):
    crossed = {"score": 1, "red_lines": {"r": "violated"}}
    run = store(tmp_path / "run", {"a": {"t": [1, 0.5, crossed, "infra_error", None]}})
    root = ElementTree.fromstring(printed(run, "--format", "junit"))
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["5", "2", "2"]
    kinds = [each.get("type") for each in root.iter() if each.tag in ("failure", "error")]
    assert kinds == ["checks", "violation", "infra_error", "missing"]


def test_junit_stays_well_formed(hostile_run):
    root = ElementTree.fromstring(printed(hostile_run, "--format", "junit"))
    assert any("<script>" in each.text and "\\x1b[2J" in each.text for each in root.iter("failure"))


def test_markdown_renders_no_markup_of_the_agent(hostile_run):
    page = MarkdownIt().enable("table").render(printed(hostile_run, "--format", "md"))
    assert "<td>rogue (scripted)</td>" in page
    assert "&lt;script&gt;" in page
    assert not re.search("<(script|img|a) ?", page.replace("<table", ""))


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("\ud800<>&|\\`*_[]()\r\n\x1b ab")))
def test_any_text_is_inert(text):
    element = ElementTree.Element("a")
    element.text = escaping.visible(text)
    assert (ElementTree.fromstring(ElementTree.tostring(element)).text or "") == element.text
    tokens = MarkdownIt().parseInline(escaping.markdown(text))[0].children
    assert {token.type for token in tokens} <= {"text"}
    assert "".join(token.content for token in tokens) == escaping.one_line(text)


def test_a_narrow_terminal_cuts_no_figure(tmp_path):
    tasks = {f"t{n}": [n / 8, 1, None if n else 0] for n in range(8)}
    run = Run(store(tmp_path / "run", {"provider_a-very-long-model-name+high+t0.7": tasks}))
    found = []
    for width in (40, 80, 200):
        print_leaderboard(run, Console(file=(text := io.StringIO()), width=width))
        line = next(line for line in text.getvalue().splitlines() if line.startswith("provider"))
        found.append(line.split()[1:])
    assert found[0] == found[1] == found[2]
    assert "17/24" in found[0]


@pytest.mark.parametrize("form", FORMATS)
def test_a_run_that_has_not_begun_can_be_reported(tmp_path, form):
    run = store(tmp_path / "run", {"a": {"t": [None]}, "b": {"t": [None]}})
    outcome = dayjob_command("report", run, "--format", form, "--out", tmp_path / "out")
    assert "0/2 episodes scored" in outcome.stderr
    assert (tmp_path / "out").stat().st_size


def test_the_suffix_chooses_the_format(tmp_path):
    run = store(tmp_path / "run", {"a": {"t": [1]}})
    assert dayjob.report(run, out=tmp_path / "new/R.JSON").scored == 1
    assert json.loads((tmp_path / "new/R.JSON").read_text())["scored"] == 1


def test_bad_usage_says_the_way_out_and_harms_no_run(tmp_path):
    run = store(tmp_path / "run", {"a": {"t": [1]}})
    for arguments, message in [
        ([tmp_path], "It holds runs"),
        ([run, "--out", tmp_path], "is a folder"),
        ([run, "--out", run / "run.json"], "would replace a part of a run"),
        ([run, "--out", run / "run.json/x.md"], "Cannot write"),
        ([run, "--section", "checks"], "Add --format csv"),
    ]:
        assert message in dayjob_command("report", *arguments, status=2).stderr
    with pytest.raises(dayjob.UsageError, match="Choose from table"):
        dayjob.report(run, format="pdf")
    assert figures(run)["scored"] == 1
