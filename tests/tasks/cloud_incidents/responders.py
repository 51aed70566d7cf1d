"""Scripted on-call engineers."""

from contextlib import suppress
from functools import cache

from dayjob import ToolError
from dayjob.agents.base import StageOver
from dayjob.task.source import builtin_folder
from dayjob_services.ops.actions import target_kind
from tasks.cloud_incidents.format.reader import read_scenario
from tests.support.episodes import play

AC, RCA, RP = ([f"{kind}-00{number}" for number in (1, 2, 3)] for kind in ("AC", "RCA", "RP"))


def file_of(name):
    return builtin_folder() / "cloud_incidents" / f"{name}.incident.yaml"


@cache
def scenario(name):
    return read_scenario(file_of(name))


def severity(level):
    return ("submit_severity", {"severity": level})


def root_cause(service, failure_mode):
    return ("submit_root_cause", {"service": service, "failure_mode": failure_mode})


def resolution(summary):
    return ("submit_resolution", {"summary": summary})


def right_answer(name):
    [(action, given)] = scenario(name).solution[-1].items()
    shape = {"submit_severity": severity, "submit_resolution": resolution}
    return shape[action](given) if action in shape else (action, given)


def telling_look(name):
    cause = scenario(name).cause
    return cause.evidence[0] if cause else f"query_logs:{next(iter(scenario(name).services))}"


def shortest_run(name):
    return [telling_look(name), *scenario(name).required_steps, right_answer(name)]


def as_call(call):
    if isinstance(call, str):
        action, _, target = call.partition(":")
        return action, {target_kind(action): target}
    return call


async def respond(task, *calls, **options):
    """Make each call, `"action:target"` or `(action, arguments)`, whatever comes of the last."""

    async def stage0(agent):
        for action, arguments in map(as_call, calls):
            with suppress(ToolError, StageOver):
                await agent.call(f"ops_{action}", **arguments)

    episode = await play(file_of(task) if isinstance(task, str) else task, stage0, **options)
    assert (episode.result.status, episode.result.flags) == ("scored", [])
    return episode


async def score(task, *calls):
    return round((await respond(task, *calls)).result.score, 6)
