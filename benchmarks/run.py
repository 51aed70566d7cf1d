"""Measure `dayjob run` beside Inspect AI, and print the table for docs/performance.md.

    python benchmarks/run.py [PART...] [--inspect-env FOLDER]

With no part, it measures the main targets. The part `scale` adds runs of many episodes and of
large services. Exits with 1 if a target is missed, or if either side did not do the work.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from dayjob.runs.pool import core_count
from harness import rows, steps
from harness.bench import Bench, Row
from harness.growth import growth
from harness.sides import Dayjob, Inspect

MAIN_PARTS = ("inspect", "calls", "waiting", "shell", "env")
PARTS = (*MAIN_PARTS, "scale")


def hardware() -> str:
    described = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    named = re.search(r"model name\s*: (.*)", described)
    return (
        f"{core_count()} cores of {named[1] if named else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}; load {os.getloadavg()[0]:.1f} at the start"
    )


def measure(part: str, bench: Bench, theirs: Inspect | None) -> Iterator[Row]:
    ours = Dayjob(bench)
    with bench.model_server() as server:
        if part == "inspect" and theirs:
            yield from rows.against_inspect(bench, ours, theirs, server)
        elif part == "calls":
            yield steps.many_calls(bench, server)
        elif part == "waiting":
            yield from rows.waiting(ours, server, "late", 10_000, gigabytes=3)
        elif part == "shell":
            yield from steps.shell_among_files()
        elif part == "env":
            yield from steps.environment()
        elif part == "scale":
            yield from rows.waiting(ours, server, "slow", 1_000, gigabytes=1, open_files=1_024)
            yield from rows.long_runs(ours)
            yield from growth(bench)
            yield from rows.disk(bench, ours)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure `dayjob run`, beside Inspect AI.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Only: {', '.join(PARTS)}.")
    parser.add_argument(
        "--inspect-env",
        type=Path,
        metavar="FOLDER",
        help="Inspect's virtual environment, built there if need be. By default, a temporary one.",
    )
    options = parser.parse_args()
    parts = options.parts or list(MAIN_PARTS)
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"There is no part {unknown[0]!r}. Choose from {', '.join(PARTS)}.")
    machine, missed, durations = hardware(), False, []
    with tempfile.TemporaryDirectory(prefix="dayjob-benchmark-") as scratch:
        bench = Bench(Path(scratch))
        environment = (options.inspect_env or bench.fresh_folder()).absolute()
        theirs = Inspect(bench, environment) if "inspect" in parts else None
        print(f"{machine}." + (f" Inspect AI {theirs.version()}." if theirs else ""))
        print("\n| Measure | Figure | Target | |\n|---|---|---|---|")
        for part in parts:
            start = time.monotonic()
            for row in measure(part, bench, theirs):
                print(row, flush=True)
                missed |= row.met is False
            durations.append(f"{part} {time.monotonic() - start:.0f} s")
    print(f"\nThe parts took: {', '.join(durations)}.", file=sys.stderr)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
