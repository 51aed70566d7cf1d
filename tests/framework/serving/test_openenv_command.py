import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import pytest
from click.testing import CliRunner

from dayjob.cli.serve import command
from dayjob.runs.folder import Run
from tests.support import commands
from tests.support.openenv import action, ask, get
from tests.support.training import REMEDIATION

OPENENV = "openenv==0.10.0"
PLAYER = Path(commands.__file__).with_name("openenv_player.py")


@contextmanager
def server(*arguments, **options):
    process = commands.start("serve", *arguments, "--openenv", **options)
    try:
        yield process.stdout.readline().strip()
    finally:
        process.send_signal(signal.SIGTERM)
        done = commands.finish(process)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr


def output_of(*arguments, **variables):
    environment = os.environ | {"no_proxy": "127.0.0.1"} | variables
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=600, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def test_the_command_takes_its_flags_and_token_and_stops_on_a_signal(tmp_path):
    token = "a-token-for-this-test"
    flags = ("--no-step-rewards", "--max-episodes", 1, "--seed", 6, "--out", tmp_path / "run")
    welcome = {"Authorization": f"Bearer {token}"}
    with server("cloud_incidents", *flags, DAYJOB_TOKEN=token) as url:
        async with aiohttp.ClientSession(url) as web:
            assert (await get(web, "/health"))[0] == 401
            first, second = [await web.ws_connect("/ws", headers=welcome) for _ in range(2)]
            assert (await ask(first, "reset"))["metadata"]["task_id"] == "RP-001"
            assert (await ask(second, "reset"))["code"] == "CAPACITY_REACHED"
            rewards = [(await ask(first, "step", action(*each)))["reward"] for each in REMEDIATION]
    assert rewards == [0] * 8 + [1]
    assert [(each.seed, each.score) for each in Run(tmp_path / "run").results()] == [(6, 1)]


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["--openenv", "--mcp"], "Give one of them"), (["--no-step-rewards"], "Add --openenv")],
)
def test_flags_that_do_not_fit_are_refused(flags, words):
    assert words in str(CliRunner().invoke(command, ["AC-001", *flags]).exception)


@pytest.mark.skipif(
    not (os.environ.get("CI") or os.environ.get("DAYJOB_TEST_OPENENV")),
    reason="Downloads OpenEnv. Set DAYJOB_TEST_OPENENV=1.",
)
def test_openenvs_own_client_and_validator_accept_the_server(tmp_path):
    plays = {"RP-001": REMEDIATION, "AC-001": [("ops_submit_severity", {"severity": "P4"})]}
    # Its dependencies weigh 330 MB. The client and the validator need only what we have.
    install = (sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable)
    output_of(*install, "--no-deps", "--target", tmp_path, OPENENV)
    with server("cloud_incidents") as url:
        player = (sys.executable, "-P", PLAYER, url, json.dumps(plays))
        played, report = json.loads(output_of(*player, PYTHONPATH=str(tmp_path)))
    assert played == [
        {"return": 1.44, "done": True, "score": 1, "steps": 9},
        {"return": 0, "done": True, "score": 0, "steps": 1},
    ]
    assert report["passed"]
    assert [criterion["passed"] for criterion in report["criteria"]] == [True] * 6
