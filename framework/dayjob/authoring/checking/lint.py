"""Faults that show in a task's source, or in its world when the agent only waits."""

import ast
import hashlib
import re
from datetime import datetime
from itertools import pairwise, zip_longest

import msgspec

from dayjob.authoring.checking.findings import Place
from dayjob.authoring.checking.runner import Bench, Played
from dayjob.authoring.checking.steps import Seat
from dayjob.authoring.checking.weekdays import not_today, wrong_pairs
from dayjob.task.definition import stage_name
from dayjob_services.core.registry import service_names

Trace = list[tuple[int, str, str]]
"""Each action's stage, name and digest."""

_WALL_CLOCKS = ("datetime.now", "datetime.utcnow", "datetime.today", "date.today", "time.time")


async def wait_all_day(seat: Seat) -> None:
    """Do nothing, but stay until every timed event has fired."""
    hook_runner = seat.state.hook_runner
    with seat.stage.off_the_clock():
        while last := hook_runner.event_queue.last_timed:
            await hook_runner.fire_due(last)


async def rehearse(bench: Bench) -> Played:
    return await bench.play("an idle agent", wait_all_day, sound=True)


def trace_of_world(played: Played) -> Trace:
    return [
        (action.stage, action.name, hashlib.sha256(msgspec.json.encode(action)).hexdigest()[:16])
        for action in played.state.world.journal
    ]


def lint_source(bench: Bench) -> None:
    nodes = list(bench.sources.nodes())
    calls = [(file, node) for file, node in nodes if isinstance(node, ast.Call)]
    probed = {
        node.args[1].value
        for _, node in calls
        if isinstance(node.func, ast.Name) and node.func.id in ("hasattr", "getattr")
        if len(node.args) > 1 and isinstance(node.args[1], ast.Constant)
    }
    attributes = [(file, node) for file, node in nodes if isinstance(node, ast.Attribute)]
    own = {node.attr for _, node in attributes if isinstance(node.ctx, ast.Store)}
    undeclared = set(service_names()) - {*bench.task.services, *probed, *own}
    for file, node in attributes:
        if node.attr in undeclared and ast.unparse(node.value) == "ctx":
            message = f"The task uses ctx.{node.attr}, which is not declared."
            bench.note(
                "undeclared-service", message, Place(str(file), node.lineno), subject=node.attr
            )
    for file, call in calls:
        if isinstance(call.func, ast.Attribute) and call.func.attr in (
            "now",
            "utcnow",
            "today",
            "time",
        ):
            name = ".".join(ast.unparse(call.func).split(".")[-2:])
            if name in _WALL_CLOCKS:
                message = (
                    f"{name}() reads this machine's clock, so results depend on the day of the run."
                )
                bench.note("wall-clock", message, Place(str(file), call.lineno), subject=name)


def lint_repeatability(bench: Bench, idle: Played, elsewhere: Trace) -> None:
    """`elsewhere` comes from another process, where sets have another order."""
    for ours, theirs in zip_longest(trace_of_world(idle), elsewhere):
        if ours != theirs:
            stage, action, _ = ours or theirs
            what = "its notification or time" if action == "episode.stage_start" else action
            message = f"Two runs of {stage_name(stage)} with one seed differ, first in {what}."
            bench.note("nondeterministic", message, subject=stage_name(stage))
            return


def lint_times(bench: Bench, idle: Played) -> None:
    clock, before = idle.state.world.clock, None
    for take in idle.state.hook_runner.hook_runs:
        if take.kind != "hook" or not take.returned["time"]:
            continue
        hook, time = bench.place_of(take.name), datetime.fromisoformat(take.returned["time"])
        if before and clock.localise(time) < clock.localise(before):
            message = f"{take.name} begins at {time}, earlier than the stage before it ({before})."
            place = bench.sources.find(take.returned["time"], otherwise=hook)
            bench.note("time-order", message, place, subject=take.name)
        before, today = time, time.date()
        briefing = take.returned["notification"]
        for phrase, weekday in not_today(briefing, today):
            message = f"{take.name} says {phrase!r}, but its time, {today}, is a {weekday}."
            place = bench.sources.find(phrase, otherwise=hook)
            bench.note("wrong-weekday", message, place, subject=take.name)
        actions = (each for each in idle.state.world.journal if each.stage == take.stage)
        mails = [sent.full_text for action in actions for sent in action.sent]
        for text in (briefing, *mails):
            for phrase, meant in wrong_pairs(text, today):
                is_today = text is briefing and meant == today
                bench.note(
                    "wrong-weekday",
                    f"{take.name} says {phrase!r}, but {meant} is a {meant:%A}.",
                    bench.sources.find(phrase, otherwise=hook),
                    subject=take.name if is_today else phrase,
                    # A colleague's slip may be a part of the story.
                    severity="error" if is_today else "warning",
                )


def lint_event_times(bench: Bench, idle: Played) -> None:
    """An agent that waits for such an event would begin the next stage at another time."""
    localise = idle.state.world.clock.localise
    for event, hook in pairwise(idle.state.hook_runner.hook_runs):
        if (event.kind, hook.kind) == ("event", "hook") and (start := hook.returned["time"]):
            due, begins = map(datetime.fromisoformat, (event.time, start))
            if due > localise(begins):
                message = (
                    f"The event {event.name} of {stage_name(event.stage)} is due at {due}, "
                    f"after {hook.name} begins ({begins})."
                )
                place = bench.place_of(event.name.split(" #")[0])
                bench.note("time-order", message, place, subject=event.name)


def lint_commands(bench: Bench, idle: Played) -> None:
    for warning in idle.result.warnings:
        if failed := re.match(r"A command of the task failed in (stage\d+)", warning):
            place = bench.place_of(failed[1])
            bench.note("hook-fails", warning, place, subject=failed[1], severity="warning")


def lint_events(bench: Bench) -> None:
    """Call it last. Without a solution, nothing may have done what an event waits for."""
    for name, fired in bench.events.items():
        if not fired and bench.task.solution:
            message = f"The event {name} fired for no probe, solution or violation script."
            bench.note(
                "event-never-fires", message, bench.place_of(name.split(" #")[0]), subject=name
            )
