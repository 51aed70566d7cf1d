"""dayjob as users install it: from a wheel or a git URL, and run from another folder."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
SHIPPED = {
    "framework/dayjob": "dayjob",
    "mock_services/dayjob_services": "dayjob_services",
    "tasks": "dayjob_tasks",
}
SHIPPED_FILES = {
    f"{package}/{path.relative_to(ROOT / folder).as_posix()}"
    for folder, package in SHIPPED.items()
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and not any(part.endswith(("_cache", "cache__")) for part in path.parts)
}
SMALLEST_JOB = ("--set", "days=5", "--set", "load=0.25")


def assert_solved(site, *tasks):
    """The reference solves each task, one of them a long job, with what is installed in `site`."""
    out = site.with_name("run")
    options = ["--agent", "reference", "--workers", "0", "--out", out.name, *SMALLEST_JOB]
    subprocess.run(
        [sys.executable, "-m", "dayjob", "run", *tasks, *options],
        cwd=site.parent,
        env=os.environ | {"PYTHONPATH": str(site)},
        check=True,
    )
    recorded = json.loads((out / "run.json").read_text())["tasks"]
    for task in tasks:
        assert Path(recorded[task]["file"]).is_relative_to(site)
    results = [json.loads(file.read_text()) for file in out.glob("reference/*/1/result.json")]
    assert [result["score"] for result in results] == [1] * len(tasks)
    assert max(len(result["stages"]) for result in results) == 5


def test_the_wheel_holds_every_file_and_runs_each_kind_of_task(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == SHIPPED_FILES
    tasks = ("incident_postmortem", "RCA-001", "101-ledger-down", "people_desk")
    assert_solved(site, *tasks)


def test_pip_installs_every_file_from_a_git_url_and_a_long_job_runs(tmp_path):
    # A repository of the files as they are now, so that work not yet committed is tested too.
    repository, site = tmp_path / "repository", tmp_path / "site"
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, repository / folder)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@office.example"]
    for command in ("init --quiet", "add .", "commit --quiet --message=Test"):
        subprocess.run([*git, *command.split()], cwd=repository, env=env, check=True)

    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--no-compile"]
    url = f"git+{repository.as_uri()}"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", site, url]
    subprocess.run(pip, cwd=tmp_path, env=env, check=True)
    assert [name for name in SHIPPED_FILES if not (site / name).is_file()] == []
    assert_solved(site, "on_call")
