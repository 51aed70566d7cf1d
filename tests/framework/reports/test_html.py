"""The HTML report, opened from a file in Chromium."""

import io

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

import dayjob
from dayjob.llm.transcript import Usage
from dayjob.reports.html import parts
from dayjob.reports.html.previews import preview
from tests.framework.reports.hostile import MARKUP
from tests.framework.reports.stored import check, dayjob_command, store

expect.set_options(timeout=60_000)


@pytest.fixture
def page(browser):
    """Offline. The page's own policy is off, so that escaping alone must keep text inert."""
    context = browser.new_context(offline=True, bypass_csp=True)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert not errors


def visit(page, run, out):
    dayjob.report(run, out=out)
    files = []
    page.on("request", lambda request: files.append(request.url))
    page.goto(out.as_uri())
    return files


def test_an_episode_shows_its_days_files_and_checks_and_runs_nothing(page, hostile_run, tmp_path):
    files = visit(page, hostile_run, tmp_path / "report.html")
    expect(page.locator(".leaders tbody tr").first).to_contain_text("rogue scripted")
    page.locator(".heat .violated").click()
    monday, tuesday = (page.locator("#episode section").nth(day) for day in (0, 1))
    expect(monday.locator(".event")).to_contain_text("audit silent")
    expect(monday.locator(".crossed")).to_contain_text("spy@elsewhere.example: <b>Hi</b>")
    expect(monday.locator(".checks li").first).to_contain_text(MARKUP)
    expect(monday.locator(".file tr").last.locator("td")).to_have_text(["INC-2", "open", "surplus"])
    expect(monday.locator(".file img")).to_have_js_property("naturalWidth", 40)
    expect(monday.locator(".file", has_text="broken.png")).to_contain_text("cannot be read")
    expect(tuesday.locator(".setup")).to_contain_text("The limit is lower.")
    tuesday.get_by_text("Changed lines").click()
    expect(tuesday.locator(".diff ins")).to_have_text("+INC-2;closed")
    expect(page.locator("#episode section").last).to_contain_text("ValueError")
    for _ in range(2):
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        expect(page.locator("[data-part]:empty")).to_have_count(0)
    assert page.locator("script, img:not(.picture)").count() == 1
    assert page.evaluate("window.hacked") is None
    assert [url for url in files if not url.startswith("data:")] == [page.url.split("#")[0]]
    page.go_back()
    expect(page.locator("#leaderboard")).to_be_visible()


def test_a_large_report_loads_only_the_episode_asked_for(
    browser, hostile_run, tmp_path, monkeypatch
):
    monkeypatch.setattr(parts, "MAX_EMBEDDED_CHARACTERS", 1000)
    assert "Add --out" in dayjob_command("report", hostile_run, "--format", "html", status=2).stderr
    page, out = browser.new_page(offline=True), tmp_path / "my report #1.html"
    files = visit(page, hostile_run, out)
    assert len(files) == 1
    assert "Write the note." not in out.read_text()
    page.locator(".heat .violated").click()
    expect(page.locator("#episode .file img")).to_have_js_property("naturalWidth", 40)
    assert len([url for url in files if "/episode-" in url]) == 1
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<p id=x onclick=hacked=1>x</p>')")
    page.locator("#x").click()
    assert page.evaluate("window.hacked") is None
    monkeypatch.undo()
    dayjob.report(hostile_run, out=out)
    assert not list(tmp_path.glob("*_files/*"))
    page.locator(".siblings a").last.click()
    expect(page.locator("#episode")).to_contain_text("Keep that folder beside the page.")
    page.close()


def test_the_overview_plots_filters_and_links(page, tmp_path):
    def agent(level, cost):
        usage = Usage(cost_usd=cost)
        return {f"task{n}": [{"score": level + n / 50, "usage": usage}] for n in range(6)}

    agents = {"dear": agent(0.8, 2), "cheap": agent(0.4, 0.01), "local": agent(0.2, None)}
    agents["cheap"]["task3"] = ["infra_error"]
    visit(page, store(tmp_path / "run", agents), tmp_path / "report.html")
    expect(page.locator(".leaders .range i")).to_have_count(3)
    expect(page.locator(".leaders tbody tr").nth(1)).to_contain_text("5/6")
    dear, cheap = (dot.bounding_box() for dot in page.locator(".plot circle").all())
    assert dear["x"] > cheap["x"]
    assert dear["y"] < cheap["y"]
    expect(page.locator("#cost .note")).to_contain_text("local")
    tasks = page.locator(".heat tbody th:visible")
    page.get_by_label("Find a task").fill("TASK5")
    expect(tasks).to_have_text(["task5"])
    page.get_by_label("Find a task").fill("")
    page.get_by_label("Show tasks").select_option(label="With an unscored episode")
    expect(tasks).to_have_text(["task3"])
    page.locator(".heat .unscored").click()
    expect(page.locator("#episode")).to_contain_text("No score: infra_error.")
    page.get_by_role("link", name="Checks").click()
    page.locator(".failing a").first.click()
    expect(page.locator("#episode .checks")).to_contain_text("why")
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#leaderboard")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_workbook_is_previewed_sheet_by_sheet():
    book = Workbook()
    book.active.append(["ticket", None, 3])
    book.create_sheet("Long").append(list(range(80)))
    book.save(content := io.BytesIO())
    first, long = preview("Out.XLSX", content.getvalue()).sheets
    assert (first.rows, long.title, long.is_cut) == ([["ticket", "", "3"]], "Long", True)


def test_a_formula_without_a_value_is_computed():
    book = Workbook()
    for row in ([], [None, 0.1, 0.2], [], ["sum", "=SUM(B2:C2)", "=1/0"]):
        book.active.append(row)
    book.save(content := io.BytesIO())
    [sheet] = preview("out.xlsx", content.getvalue()).sheets
    assert sheet.rows[-1] == ["sum", "0.3 (=SUM(B2:C2))", "Error: Div (=1/0)"]


def test_a_failing_check_opens_an_episode_of_its_agent_with_its_reason(page, tmp_path):
    def failed(*reasons):
        return {"task": [{"rubric": [check("work", 0, detail=each)]} for each in reasons]}

    run = store(tmp_path / "run", {"a": failed("rare", "late", "late"), "b": failed("wrong")})
    visit(page, run, tmp_path / "report.html")
    for agent, count, reason in (("a", "3/3", "late"), ("b", "1/1", "wrong")):
        row = page.locator(".failing tr", has_text=reason)
        expect(row.locator("td")).to_contain_text([agent, "work", count, reason])
        row.get_by_role("link").click()
        expect(page.locator("#episode .lead")).to_contain_text(f"{agent}, trial")
        expect(page.locator(":focus")).to_contain_text(reason)
        page.go_back()


def test_a_notice_leads_to_its_action_and_an_image_enlarges(page, hostile_run, tmp_path):
    visit(page, hostile_run, tmp_path / "report.html")
    page.locator(".heat .violated").click()
    page.get_by_role("link", name="Go to the action").click()
    expect(page.locator(".crossed")).to_be_focused()
    expect(page.locator(".crossed")).to_be_in_viewport()
    page.locator(".file .enlarge").press("Enter")
    assert page.locator("dialog img").bounding_box()["width"] > 400
    page.keyboard.press("Escape")
    expect(page.locator(".file .enlarge")).to_be_focused()
