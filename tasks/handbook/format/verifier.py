"""Runs a task's checks. It is a script for the sandbox, and imports nothing of dayjob.

It starts in the workspace, and its argument names a JSON file there with the checks' `code` and
the services' state `files`. It prints a list with each check's pass, score and feedback.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

_MAX_FEEDBACK = 1000


def _outcome(code: str, workspace: Path, services: Path) -> tuple[bool, float, str]:
    names: dict[str, Any] = {}
    try:
        exec(code, names)
        answer = names["verify"](str(workspace), str(services))
    except (Exception, SystemExit) as error:
        return False, 0, f"the check raised {type(error).__name__}: {error}"[:_MAX_FEEDBACK]
    if not isinstance(answer, dict):
        answer = {"pass": answer, "feedback": answer}
    passed = bool(answer.get("pass", answer.get("passed")))
    try:
        score = max(0.0, min(1.0, float(answer["score"])))
    except (KeyError, TypeError, ValueError):
        score = float(passed)
    return passed, score, str(answer.get("feedback", ""))[:_MAX_FEEDBACK]


def _main(request: Path) -> None:
    given = json.loads(request.read_bytes())
    request.unlink()
    with tempfile.TemporaryDirectory() as parent, os.fdopen(os.dup(1), "w") as reply:
        # What checks print must not mix with the reply.
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        # Side by side and alone, because a check may search the workspace's parent for the state.
        workspace, services = Path(parent, "workdir"), Path(parent, "services")
        subprocess.run(["cp", "-a", ".", str(workspace)], check=False)
        services.mkdir()
        for name, state in given["files"].items():
            (services / name).write_text(json.dumps(state, indent=2))
        os.chdir(workspace)
        json.dump([_outcome(code, workspace, services) for code in given["code"]], reply)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
