"""The same work in dayjob and in Inspect AI. A cost is returned only if the work is on disk."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from dayjob.episode.storage.files import StoredEpisode
from dayjob.runs.folder import Run
from harness.bench import WORKLOAD, Bench, Cost, ModelServer
from workload.policy import CALLS

INSPECT_REQUIREMENTS = ("inspect-ai==0.3.298", "openai==3.76.1")
CONCURRENCY = 8
# Without these, Inspect also feeds its live viewer and rewrites its log every ten samples.
_INSPECT_FOR_SPEED = (
    *("--display", "none", "--no-score-display", "--no-log-realtime", "--no-log-model-api"),
    *("--ctl-server", "false", "--log-buffer", "1000000"),
)


class Dayjob:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.program = Path(sys.executable).with_name("dayjob")

    def run(
        self,
        episodes: int,
        server: ModelServer | None = None,
        *,
        model: str = "scripted",
        flags: Sequence[object] = ("--concurrency", CONCURRENCY),
        task: Path = WORKLOAD / "counter",
        out: Path | None = None,
        open_files: int | None = None,
    ) -> Cost:
        folder = out or self._bench.fresh_folder()
        agent = [f"python/{WORKLOAD}/dayjob_model.py:Scripted"]
        if server:
            agent = [f"openai/{model}", "--base-url", server.url]
        command = [self.program, "run", task, "--trials", episodes, "--out", folder, *flags]
        cost = self._bench.measure([*command, "--model", *agent], open_files)
        _require_work("dayjob", episodes, (_stored(slot.folder) for slot in Run(folder).slots()))
        if not out:
            shutil.rmtree(folder)
        return cost


def _stored(folder: Path) -> tuple[float | None, list[str]]:
    episode = StoredEpisode(folder)
    changes = sum(action.actor == "agent" and bool(action.changes) for action in episode.actions)
    if not episode.result or episode.damage() or changes != CALLS:
        sys.exit(f"{folder} has no result, or its journal lacks the work.")
    return episode.result.score, [each.content for each in episode.messages if each.role == "tool"]


class Inspect:
    def __init__(self, bench: Bench, environment: Path) -> None:
        """Builds the virtual environment unless it has Inspect already."""
        self._bench = bench
        self.program, self._python = environment / "bin/inspect", environment / "bin/python"
        if not self.program.exists():
            print(f"Installing Inspect AI in {environment}", file=sys.stderr)
            subprocess.run([sys.executable, "-m", "venv", environment], check=True)
            install = ["-m", "pip", "install", "--quiet", "--no-compile", *INSPECT_REQUIREMENTS]
            subprocess.run([self._python, *install], check=True, stdout=sys.stderr)
        for name in ("inspect_task.py", "policy.py"):
            # It takes only a relative path to a task.
            shutil.copy(WORKLOAD / name, bench.scratch)
        bench.environment["LOCAL_API_KEY"] = "unused"

    def version(self) -> str:
        return self._output(self.program, "--version").strip()

    def run(self, episodes: int, server: ModelServer | None = None, *, tuned: bool = True) -> Cost:
        folder = self._bench.fresh_folder()
        command = [self.program, "eval", "inspect_task.py", "-T", f"episodes={episodes}"]
        command += ["--log-dir", folder, "--max-connections", CONCURRENCY]
        command += _INSPECT_FOR_SPEED if tuned else ("--display", "none")
        if server:
            command += ["--model", "openai-api/local/scripted", "--model-base-url", server.url]
        else:
            command += ["-T", "in_process=true"]
        cost = self._bench.measure(command)
        logged = self._output(self._python, WORKLOAD / "inspect_log.py", folder)
        _require_work("Inspect", episodes, json.loads(logged))
        return cost

    def _output(self, *command: str | Path) -> str:
        return subprocess.check_output(command, env=self._bench.environment, text=True)


def _require_work(
    side: str, episodes: int, stored: Iterable[tuple[float | None, list[str]]]
) -> None:
    """Each episode scored 1, and its tool results count from 1 to the end."""
    done = sum(
        score == 1
        and [json.loads(result)["values"]["Count"] for result in results] == [*range(1, CALLS + 1)]
        for score, results in stored
    )
    if done != episodes:
        sys.exit(f"{side} did the work and scored in only {done} of {episodes} episodes.")
