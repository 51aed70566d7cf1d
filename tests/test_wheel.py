import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
TASKS = ("incident_postmortem", "RCA-001", "101-ledger-down")
SHIPPED = {
    "framework/dayjob": "dayjob",
    "mock_services/dayjob_services": "dayjob_services",
    "tasks": "dayjob_tasks",
}


def test_the_wheel_holds_every_file_and_runs_a_task_from_another_folder(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {
        f"{package}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, package in SHIPPED.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and not any(part.endswith(("_cache", "cache__")) for part in path.parts)
    }

    flags = ["--agent", "reference", "--workers", "0", "--out", "run"]
    subprocess.run(
        [sys.executable, "-m", "dayjob", "run", *TASKS, *flags],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        check=True,
    )
    for task in TASKS:
        result = json.loads((tmp_path / f"run/reference/{task}/1/result.json").read_text())
        assert result["score"] == 1
    assert str(site / "dayjob_tasks") in (tmp_path / "run/run.json").read_text()
