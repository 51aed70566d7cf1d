"""The examples in docs/services/, run as they are written."""

import asyncio
import re
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

import pytest

import dayjob
from dayjob_services.core.registry import service_names
from tests.support.episodes import play, write_task

DOCS = Path(__file__).parents[3] / "docs/services"
PAGE = (DOCS / "README.md").read_text()
PAGES = dict(re.findall(r"^\| `(\w+)` \| \[.*?\]\((.*?)\)", PAGE, re.M))
HOOK = """
async def stage0(ctx):
{}
    return dict(notification="Begin.", time="2026-03-16T09:00:00+00:00")

async def began(ctx):
    return True

RUBRIC = dict(stage0=[dict(id="began", checker=began, weight=1)])
"""

USING_THE_SERVICE = """
import asyncio, json, sys, urllib.request
from dayjob_services import Office, ServiceError

async def main():
    async with Office(["visitors"]) as office:
        await office.call("visitors_admit", name="Ada")
        try:
            await office.call("visitors_admit", name=" ")
        except ServiceError:
            print(office.journal[-1].effects[0].kind)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        reply = await asyncio.to_thread(direct.open, office.urls["visitors"] + "/visitors")
        print(json.load(reply), await office.visitors.names(), "dayjob" in sys.modules)

    import dayjob

    async with dayjob.serve("door") as world:
        await world.call("visitors_admit", name="Ada")
        await world.next_stage()
    print(world.result.score)

asyncio.run(main())
"""


def example(beginning):
    [code] = [
        code for code in re.findall(r"```\w+\n(.*?)```", PAGE, re.S) if code.startswith(beginning)
    ]
    return code


def test_the_index_has_every_service():
    assert set(PAGES) == {"filesystem", *service_names()}


@pytest.mark.parametrize("service", PAGES)
async def test_a_page_opens_with_lines_that_run_in_a_hook(tmp_path, service):
    code = re.search(r"```python\n(.*?)```", (DOCS / PAGES[service]).read_text(), re.S)[1]
    users = {key: {"email": f"{key}@firm.example"} for key in ("alex", "sarah")}
    task = write_task(
        tmp_path / "page",
        HOOK.format(textwrap.indent(code, "    ")),
        environments={service} - {"filesystem"},
        files={"assets/brief.md": "Begin."},
        env_config={"email": {"users": users}},
    )
    episode = await play(task, None)
    assert episode.result.score == 1, episode.result
    assert any(action.changes for action in episode.world.journal)


async def test_the_office_works_alone_in_a_test():
    exec(example("# test_announcement.py"), names := {})
    await asyncio.wait_for(names["test_the_release_is_announced"](), 60)


async def test_a_new_service_works_from_the_folder_of_a_task(tmp_path):
    (tmp_path / "services").mkdir()
    (tmp_path / "services/visitors.py").write_text(example("# visitors.py"))
    (tmp_path / "task.py").write_text(example("# task.py"))
    async with dayjob.serve(tmp_path) as world:
        await world.call("visitors_admit", name="Ada")
        await world.next_stage()
    assert world.result.score == 1


def test_a_new_service_works_through_its_entry_point_alone_and_in_a_task(tmp_path):
    (tmp_path / "visitors.py").write_text(example("# visitors.py"))
    [(group, entries)] = tomllib.loads(example("[project"))["project"]["entry-points"].items()
    (package := tmp_path / "visitors-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: visitors\nVersion: 1\n")
    (package / "entry_points.txt").write_text(f"[{group}]\nvisitors = {entries['visitors']}\n")
    (tmp_path / "door").mkdir()
    (tmp_path / "door/task.py").write_text(example("# task.py"))
    command = [sys.executable, "-c", USING_THE_SERVICE]
    done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True)
    assert done.stdout == "created\n['Ada'] ['Ada'] False\n1.0\n", done.stderr
