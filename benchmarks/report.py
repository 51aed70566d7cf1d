"""Measure reports on a large run, and the coverage of their intervals.

    python benchmarks/report.py [--coverage] [--tasks 500] [--keep FOLDER] [--chromium PROGRAM]

The run is synthetic: two real episodes of incident_postmortem, copied under other names with
random verdicts. Exits with 1 if a target is missed.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median_low

from msgspec.structs import replace

import dayjob
from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import BLOBS, DATABASE, write_result
from dayjob.grading.rubric import earned_weight
from dayjob.reports.intervals import difference, share
from dayjob.runs.folder import Run
from dayjob.runs.record import RunRecord

TASK = "incident_postmortem"
AGENTS, TRIALS = 5, 4
TABLE_TARGET_SECONDS = 5
SIMULATIONS = 4000
# Each task's own chance comes from Beta(a, b). An episode is the mean of `checks` draws at it.
POPULATIONS = {
    "middling scores": (2, 2, 12),
    "low scores": (0.5, 4, 12),
    "high scores": (8, 0.6, 12),
    "all or nothing": (0.3, 0.3, 12),
    "mostly zero": (0.1, 1, 12),
    "passes, 33%": (1, 2, 1),
    "violations, 10%": (0.5, 4.5, 1),
    "violations, 2%": (0.1, 4.9, 1),
}


def build(folder: Path, tasks: int) -> Path:
    dayjob.run(TASK, agents=["reference", "idle"], out=folder / "real")
    real, out, chance = Run(folder / "real"), folder / "large", random.Random(0)
    slot = real.slot("reference", TASK, 1)
    good, bad = real.result(slot), real.result(real.slot("idle", TASK, 1))
    assert good and bad
    shutil.copytree(real.folder / BLOBS, out / BLOBS)
    ease = {f"task_{number:04}": chance.gauss(0, 0.2) for number in range(tasks)}
    skill = {f"synthetic_{number}": 0.85 - number * 0.11 for number in range(AGENTS)}
    RunRecord(
        tasks={task: replace(real.record.tasks[TASK], folder=task) for task in ease},
        agents=dict.fromkeys(skill, real.record.agents["reference"]),
        planned={agent: dict.fromkeys(ease, TRIALS) for agent in skill},
    ).write(out)
    for each in Run(out).slots():
        each.folder.mkdir(parents=True)
        (each.folder / DATABASE).hardlink_to(slot.folder / DATABASE)
        result = mixed(good, bad, skill[each.agent] + ease[each.task_id], chance)
        write_result(
            each.folder, replace(result, agent=each.agent, task_id=each.task_id, trial=each.trial)
        )
    return out


def mixed(
    good: EpisodeResult, bad: EpisodeResult, odds: float, chance: random.Random
) -> EpisodeResult:
    rubric = [
        a if chance.random() < odds else b for a, b in zip(good.rubric, bad.rubric, strict=True)
    ]
    earned = earned_weight(rubric)
    return replace(good, rubric=rubric, earned=earned, score=earned / good.weight)


def seconds(*arguments: object) -> tuple[float, float]:
    """On the clock, and of CPU."""
    start, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "dayjob", "report", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def browse(page_file: Path, chromium: str) -> bool:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requests: list[str] = []
        page.on("request", lambda request: requests.append(request.url))
        start = time.perf_counter()
        page.goto(page_file.as_uri())
        page.get_by_role("heading", name="Leaderboard").wait_for()
        opened, at_first = time.perf_counter(), len(requests)
        page.locator(".heat a").first.click()
        page.locator("#episode h1").wait_for()
        episode = time.perf_counter() - opened
    print(f"Chromium opens it in {opened - start:.1f} s, loading {at_first} file(s)")
    print(f"An episode opens in {episode:.2f} s")
    return at_first == 1


def coverage() -> None:
    import numpy as np

    chance = np.random.default_rng(0)

    def draw(a: float, b: float, checks: int, tasks: int, factor: float) -> list[list[list[float]]]:
        odds = chance.beta(a, b, (tasks, 1))
        sides = (chance.binomial(checks, odds * f, (tasks, 3)) / checks for f in (1, factor))
        return [side.tolist() for side in sides]

    print("Coverage in % at 5, 30 and 100 tasks of 3 trials: of the mean | of a difference")
    for name, (a, b, checks) in POPULATIONS.items():
        truth, cells = a / (a + b), (list[str](), list[str]())
        for tasks in (5, 30, 100):
            hits = [0, 0]
            for _ in range(SIMULATIONS):
                first, second = draw(a, b, checks, tasks, 0.8)
                mean, gap = share(first), difference(list(zip(first, second, strict=True)))
                for place, (found, value) in enumerate(((mean, truth), (gap, truth * 0.2))):
                    assert found.low is not None and found.high is not None
                    hits[place] += found.low <= value <= found.high
            for cell, hit in zip(cells, hits, strict=True):
                cell.append(f"{hit / SIMULATIONS * 100:5.1f}")
        print(f"  {name:<18}", " | ".join(" ".join(cell) for cell in cells))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=500)
    parser.add_argument("--keep", type=Path, help="Build the run here, and leave it.")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    parser.add_argument("--coverage", action="store_true", help="Simulate the intervals instead.")
    options = parser.parse_args()
    if options.coverage:
        coverage()
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        run = build(folder, options.tasks)
        table, cpu = median_low(seconds(run) for _ in range(3))
        episodes = options.tasks * AGENTS * TRIALS
        print(f"{episodes:,} episodes, load average {os.getloadavg()[0]:.1f}")
        print(f"table: {table:.1f} s, {cpu:.1f} s of CPU (target {TABLE_TARGET_SECONDS} s)")
        for suffix in ("json", "csv", "md", "xml", "xlsx", "html"):
            took, cpu = seconds(run, "--out", out := folder / f"report.{suffix}")
            print(f"{suffix}: {took:.1f} s, {cpu:.1f} s of CPU, {out.stat().st_size / 1e6:.1f} MB")
        beside = sum(path.stat().st_size for path in folder.glob("report_files/*"))
        print(f"beside the page: {beside / 1e6:.0f} MB")
        is_lazy = browse(folder / "report.html", options.chromium)
    return 0 if table <= TABLE_TARGET_SECONDS and is_lazy else 1


if __name__ == "__main__":
    sys.exit(main())
