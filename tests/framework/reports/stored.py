"""Runs with chosen results, and the command line that reads them."""

import itertools
import json

from click.testing import CliRunner

from dayjob.agents.base import AgentSpec
from dayjob.cli import main
from dayjob.episode.result import EpisodeResult, TaskInfo
from dayjob.episode.settings import Settings
from dayjob.episode.storage.files import write_result
from dayjob.grading.rubric import CheckResult, earned_weight, whole_weight
from dayjob.runs.folder import Run
from dayjob.runs.record import RunAgent, RunRecord, RunTask

_DURATIONS = itertools.count(1)


def check(name, credit, weight=1, stage="stage0", detail="why", **more):
    return CheckResult(
        id=name,
        passed=credit == 1,
        weight=weight,
        detail=detail,
        stage=stage,
        credit=credit,
        **more,
    )


def store(folder, agents, *, specs=None, version="v1", labels=None, settings=None, **common):
    """Write a run of `{agent: {task: [episode]}}`.

    An episode is a score, a status, `None` if it is missing, or a dict of a result's fields.
    """
    specs = {name: AgentSpec(kind="model", name=f"openai/{name}") for name in agents} | (
        specs or {}
    )
    folder.mkdir(parents=True)
    RunRecord(
        settings=Settings(**settings or {}),
        tasks={t: RunTask(folder=t, hash=version, file="") for ts in agents.values() for t in ts},
        agents={name: RunAgent(spec=specs[name]) for name in agents},
        planned={name: {t: len(each) for t, each in ts.items()} for name, ts in agents.items()},
    ).write(folder)
    for slot in Run(folder).slots():
        given = agents[slot.agent][slot.task_id][slot.trial - 1]
        if given is None:
            continue
        if not isinstance(given, dict):
            given = (
                {"status": given, "error": "It broke."}
                if isinstance(given, str)
                else {"score": given}
            )
        fields = (
            {"status": "scored", "rubric": [check("work", given.get("score", 0))]} | common | given
        )
        earned, weight = earned_weight(fields["rubric"]), whole_weight(fields["rubric"])
        result = EpisodeResult(
            **fields | {"score": earned / weight if fields["status"] == "scored" else None},
            task_id=slot.task_id,
            agent=slot.agent,
            trial=slot.trial,
            earned=earned,
            weight=weight,
            execution_time=next(_DURATIONS),
            task=TaskInfo(hash=version, **(labels or {}).get(slot.task_id, {})),
            agent_spec=specs[slot.agent],
        )
        slot.folder.mkdir(parents=True)
        write_result(slot.folder, result)
    return folder


def dayjob_command(*arguments, status=0):
    outcome = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert outcome.exit_code == status, outcome.output
    return outcome


def figures(*runs):
    return json.loads(dayjob_command("report", *runs, "--format", "json").stdout)


def notices(data):
    return {notice["code"]: notice["message"] for notice in data["notices"]}


def row(text, start):
    """The words of the first line that starts so."""
    return next(line for line in text.splitlines() if line.startswith(start)).split()
