"""Measure how soon `dayjob view` shows a large run in Chromium.

    python benchmarks/view.py [--tasks 500] [--run FOLDER] [--chromium PROGRAM]

The run is the synthetic one of report.py. The clock runs from the start of the command until the
page shows its tasks, with the browser already open. Exits with 1 if the target is missed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median_low

import psutil
from playwright.sync_api import Browser, sync_playwright

from dayjob.runs.folder import Run
from report import build

TARGET_SECONDS = 5
_PATIENCE_SECONDS = 120


def seconds(browser: Browser, run: Path) -> tuple[float, float, float]:
    """To open the run, then to open an episode, and of the server's CPU until the run is open."""
    page, start = browser.new_page(), time.perf_counter()
    page.set_default_timeout(_PATIENCE_SECONDS * 1000)
    command = [sys.executable, "-m", "dayjob", "view", str(run)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            page.goto(server.stdout.readline().strip())
            trial = page.locator('.heat a[tabindex="0"]')
            trial.wait_for()
            opened, cpu = time.perf_counter(), sum(psutil.Process(server.pid).cpu_times()[:2])
            trial.click()
            page.locator("#episode .moments").first.wait_for()
            episode = time.perf_counter() - opened
        finally:
            page.close()
            server.terminate()
    return opened - start, episode, cpu


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--run", type=Path, help="Open this run, and build none.")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        run = options.run or build(Path(scratch), options.tasks)
        browser = playwright.chromium.launch(executable_path=options.chromium)
        opened, episode, cpu = median_low(seconds(browser, run) for _ in range(options.rounds))
        print(f"{Run(run).planned:,} episodes, load average {os.getloadavg()[0]:.1f}")
    print(f"opens in {opened:.1f} s (target {TARGET_SECONDS} s), with {cpu:.1f} s of server CPU")
    print(f"an episode opens in {episode:.2f} s")
    return 0 if opened <= TARGET_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
