"""Neighbours that keep a core busy."""

import os
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def crowded_core(rivals=5):
    """Gives the number of a core on which that many other processes spin."""
    if not hasattr(os, "sched_getaffinity"):
        pytest.skip("only Linux tells how long a process waited for a core")
    core = min(os.sched_getaffinity(0))
    command = ["taskset", "-c", str(core), "sh", "-c", "while :; do :; done"]
    spinners = [subprocess.Popen(command, start_new_session=True) for _ in range(rivals)]
    try:
        yield core
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
