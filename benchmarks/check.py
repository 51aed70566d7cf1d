"""Measure `dayjob check` of one task, from the command's start to its end.

    python benchmarks/check.py [TASK] [--runs 3]

Exits with 1 if the target is missed.
"""

import argparse
import json
import subprocess
import sys
import time
from statistics import median

from harness.bench import cpu_of_ended_children

TARGET_SECONDS = 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("task", nargs="?", default="incident_postmortem")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    command = [sys.executable, "-m", "dayjob", "check", options.task, "--json"]
    elapsed, used = [], []
    for _ in range(max(options.runs, 1)):
        start, cpu = time.perf_counter(), cpu_of_ended_children()
        done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
        elapsed.append(time.perf_counter() - start)
        used.append(cpu_of_ended_children() - cpu)
    reports = json.loads(done.stdout)
    mutations = sum(len(report["mutations"]) for report in reports)
    target = TARGET_SECONDS * len(reports)
    print(
        f"{options.task}: {mutations} mutations in {median(elapsed):.1f} s "
        f"({median(used):.1f} s of CPU; target {target} s)"
    )
    return int(median(elapsed) >= target)


if __name__ == "__main__":
    sys.exit(main())
