"""Faults that show in a task's world when the agent only waits."""

import hashlib
from datetime import datetime
from itertools import pairwise, zip_longest

import msgspec

from dayjob.authoring.checking.runner import Played, Runner
from dayjob.authoring.checking.weekdays import not_today, wrong_pairs
from dayjob.task.definition import stage_name
from dayjob_services.core.journal import STAGE_START

Trace = list[tuple[int, str, str]]
"""Each action's stage, name and digest."""


def trace_of_world(played: Played) -> Trace:
    """The episode's journal, in a form that another process can compare with its own."""
    return [
        (action.stage, action.name, hashlib.sha256(msgspec.json.encode(action)).hexdigest()[:16])
        for action in played.episode.world.journal
    ]


def lint_world(runner: Runner, idle: Played, elsewhere: Trace) -> None:
    """`elsewhere` comes from another process, where sets have another order."""
    _lint_repeatability(runner, idle, elsewhere)
    _lint_times(runner, idle)
    _lint_event_times(runner, idle)
    for note in idle.result.notes:
        if note.kind in ("failed_command", "missing_program"):
            runner.note("hook-fails", note.text, subject=note.name, severity="warning")


def _lint_repeatability(runner: Runner, idle: Played, elsewhere: Trace) -> None:
    for ours, theirs in zip_longest(trace_of_world(idle), elsewhere):
        if ours != theirs:
            stage, action, _ = ours or theirs
            what = "its notification or time" if action == STAGE_START else action
            message = f"Two runs of {stage_name(stage)} with one seed differ, first in {what}."
            runner.note("nondeterministic", message, subject=stage_name(stage))
            return


def _lint_times(runner: Runner, idle: Played) -> None:
    clock, before = idle.episode.world.clock, None
    for run in idle.episode.hook_runs:
        if run.kind != "hook" or not run.returned["time"]:
            continue
        hook, time = runner.place_of(run.name), datetime.fromisoformat(run.returned["time"])
        if before and clock.localise(time) < clock.localise(before):
            message = f"{run.name} begins at {time}, earlier than the stage before it ({before})."
            place = runner.sources.find(run.returned["time"], otherwise=hook)
            runner.note("time-order", message, place, subject=run.name)
        before, today = time, time.date()
        briefing = run.returned["notification"]
        for phrase, weekday in not_today(briefing, today):
            message = f"{run.name} says {phrase!r}, but its time, {today}, is a {weekday}."
            place = runner.sources.find(phrase, otherwise=hook)
            runner.note("wrong-weekday", message, place, subject=run.name)
        actions = (each for each in idle.episode.world.journal if each.stage == run.stage)
        mails = [sent.full_text for action in actions for sent in action.sent]
        for text in (briefing, *mails):
            for phrase, meant in wrong_pairs(text, today):
                is_today = text is briefing and meant == today
                runner.note(
                    "wrong-weekday",
                    f"{run.name} says {phrase!r}, but {meant} is a {meant:%A}.",
                    runner.sources.find(phrase, otherwise=hook),
                    subject=run.name if is_today else phrase,
                    # A colleague's mistake may be a part of the story.
                    severity="error" if is_today else "warning",
                )


def _lint_event_times(runner: Runner, idle: Played) -> None:
    """An agent that waits for such an event would begin the next stage at another time."""
    localise = idle.episode.world.clock.localise
    for event, hook in pairwise(idle.episode.hook_runs):
        if (event.kind, hook.kind) == ("event", "hook") and (start := hook.returned["time"]):
            due, begins = map(datetime.fromisoformat, (event.time, start))
            if due > localise(begins):
                message = (
                    f"The event {event.name} of {stage_name(event.stage)} is due at {due}, "
                    f"after {hook.name} begins ({begins})."
                )
                place = runner.place_of(event.name)
                runner.note("time-order", message, place, subject=event.name)


def lint_events(runner: Runner) -> None:
    """Call it last. Without a solution, nothing may have done what an event waits for."""
    for name, fired in runner.events.items():
        if not fired and runner.task.solution:
            message = f"The event {name} fired for no probe, solution or violation script."
            runner.note("event-never-fires", message, runner.place_of(name), subject=name)
