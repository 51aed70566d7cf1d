"""Run every benchmark, one after another.

    python benchmarks/all.py [--inspect-env FOLDER]

Exits with 1 if one of them fails or misses a target.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from run import PARTS

BENCHMARKS = ("run", "sandbox", "audit", "check", "long", "sweep", "report", "view")


def main() -> int:
    parser = argparse.ArgumentParser(description="Run every benchmark, one after another.")
    parser.add_argument("--inspect-env", metavar="FOLDER", help="As for benchmarks/run.py.")
    environment = parser.parse_args().inspect_env
    failed = []
    for name in BENCHMARKS:
        print(f"\n## benchmarks/{name}.py\n", flush=True)
        flags = [*PARTS] if name == "run" else []
        flags += ["--inspect-env", environment] if environment and name == "run" else []
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py"), *flags]):
            failed.append(name)
    if failed:
        print(f"\nFailed, or missed a target: {', '.join(failed)}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
