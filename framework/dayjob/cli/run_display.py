"""What `run`, `fork`, `regrade` and `demo` print while episodes run, and afterwards."""

import os
import shlex
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.live import Live
from rich.text import Text

from dayjob.cli import OWN_PROCESS
from dayjob.errors import InfraError
from dayjob.listing import first_few
from dayjob.reports.escaping import one_line
from dayjob.reports.figures import counted, dollars
from dayjob.reports.terminal import print_episode, print_leaderboard, say, standard_output
from dayjob.runs.folder import Run
from dayjob.runs.launch import RunOutcome
from dayjob.runs.options import Options
from dayjob.runs.ownership import fresh_folder
from dayjob.runs.pool import core_count
from dayjob.runs.preview import Preview
from dayjob.runs.processes import spare_processes
from dayjob.runs.progress import Progress
from dayjob.runs.rough_cost import FEW_TURNS, MANY_TURNS, RoughCost
from dayjob.runs.scheduler import Watcher

_SECONDS_BETWEEN_LINES = 10
_MAX_EPISODES_IN_FULL = 3
_MAX_ERRORS_SHOWN = 10
_MAX_NOTES_SHOWN = 10
_MAX_TASKS_NAMED = 5


def progress_line(progress: Progress, *, ended: bool = False) -> str:
    """Counts, cost and the time left, in one line."""
    done = progress.earlier + progress.scored + progress.unscored
    parts = [f"{done}/{progress.planned} done", f"{progress.running} running"]
    parts.append(f"{progress.unscored} unscored")
    parts += [f"{progress.skipped} left out"] * bool(progress.skipped)
    cost = f"${progress.cost_usd:,.2f}"
    if not progress.cost_is_known:
        cost = f"{cost} and unpriced models" if progress.cost_usd else "cost unknown"
    if judging := progress.cost_by_role.get("judge"):
        cost += f" (${judging:,.2f} for the judge)"
    parts.append(cost)
    if not ended and (seconds := progress.seconds_left):
        parts.append(f"{timedelta(seconds=round(seconds))} left")
    return ", ".join(parts)


class _Display:
    def __init__(self, console: Console) -> None:
        self._console, self._printed = console, time.monotonic()
        self.progress: Progress | None = None
        self._stops_told = 0

    def __rich__(self) -> Text:
        return Text(progress_line(self.progress) if self.progress else "Planning", "cyan")

    def __call__(self, progress: Progress) -> None:
        for notice in progress.notices if self.progress is None else ():
            say(self._console, f"! {notice}", "yellow")
        self.progress = progress
        # A run can take hours, so a wrong key is told at once. A refusal waits for the end,
        # where it may be the command's error.
        if not progress.refused:
            self.tell_stops()
        due = time.monotonic() > self._printed + _SECONDS_BETWEEN_LINES
        if due and not self._console.is_terminal:
            self._printed = time.monotonic()
            self._console.print(self)

    def tell_stops(self) -> None:
        for reason in self.progress.stops[self._stops_told :] if self.progress else ():
            self._stops_told += 1
            say(self._console, reason, "red")


@contextmanager
def _signals_interrupt() -> Iterator[None]:
    """A request to end the process does what Ctrl-C does. Under nohup, a hangup stays ignored."""
    numbers = [signal.SIGTERM, signal.SIGHUP]
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, *numbers)}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (each for each in numbers if before[each] == signal.SIG_DFL):
        signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def live_progress() -> Iterator[Watcher]:
    """One line that updates in a terminal, and elsewhere a line now and then."""
    console = Console(stderr=True, soft_wrap=True)
    display = _Display(console)
    live = Live(display, console=console, transient=True, redirect_stdout=False)
    try:
        with _signals_interrupt(), live if console.is_terminal else nullcontext():
            yield display
        display.tell_stops()
    finally:
        if display.progress:
            say(console, progress_line(display.progress, ended=True), "cyan")


def run_with_progress(start: Callable[..., RunOutcome], flags: dict[str, Any]) -> None:
    """Call `start` with the flags, print what came of it, and exit with its status."""
    configured = Options.of({}, flags.get("config"))
    named = flags.get("out") or configured.out
    out = named or str(fresh_folder())
    again = shlex.join(["dayjob", *sys.argv[1:], *([] if named else ["--out", out])])
    if (spares := _spares_for(flags)) and flags.get("base_url"):
        # Once here, in place of once in each worker.
        import_module("dayjob.llm.chat")
    try:
        with spare_processes(spares), live_progress() as watcher:
            outcome = start(**flags | {"out": out}, on_progress=watcher)
    except KeyboardInterrupt:
        click.echo(f"\nStopped. Finished episodes are kept. To resume: {again}", err=True)
        sys.exit(1)
    except InfraError as error:
        raise InfraError(f"{error} Finished episodes are kept. To resume: {again}") from error
    _print_results(Run(outcome.folder))
    print_ending(outcome)
    if not outcome.complete:
        budget = configured.budget if flags.get("budget") is None else flags["budget"]
        spent = outcome.progress.earlier_cost_usd + outcome.progress.cost_usd
        if budget is not None and spent >= budget:
            click.echo(f"To resume, run this with a higher --budget: {again}", err=True)
        else:
            click.echo(f"To resume, and retry what has no score: {again}", err=True)
        sys.exit(1)


def _spares_for(flags: dict[str, Any]) -> int:
    if click.get_current_context().obj is not OWN_PROCESS or flags.get("scheduler"):
        return 0
    return core_count() if flags.get("workers") is None else int(flags["workers"])


def _print_results(run: Run) -> None:
    console = standard_output()
    if run.planned <= _MAX_EPISODES_IN_FULL:
        for result in run.results():
            if not result.fatal:
                print_episode(result, console)
                console.print()
    print_leaderboard(run, console)


def print_ending(outcome: RunOutcome) -> None:
    """Say why episodes have no score, and where the results are."""
    console, progress = Console(stderr=True, soft_wrap=True), outcome.progress
    commonest = progress.errors.most_common(_MAX_ERRORS_SHOWN)
    for error, count in commonest:
        say(console, f"{counted(count, 'episode')} unscored. {error}", "red")
    if rest := progress.errors.total() - sum(count for _, count in commonest):
        say(console, f"{rest:,} more unscored. `dayjob report --format csv` has each cause.", "red")
    if progress.earlier:
        say(
            console, f"{progress.earlier} of {progress.planned} had a score already, and were kept."
        )
    place = shlex.quote(_short(outcome.folder))
    say(Console(soft_wrap=True), f"\nResults are in {place}")
    say(console, f"To browse them: dayjob view {place}")


def print_preview(found: Preview) -> None:
    """A dry run's summary. It does not grow with the number of episodes."""
    plan, console = found.plan, Console(soft_wrap=True)
    sizes = (len(plan.tasks), "task"), (len(plan.agents), "agent"), (plan.trials, "trial")
    factors = " × ".join(counted(*size) for size in sizes)
    size = f"{counted(plan.size, 'episode')} ({factors}), {len(plan.pending):,} to run."
    say(console, size, "bold")
    say(console, one_line(f"Tasks: {first_few(plan.tasks, _MAX_TASKS_NAMED)}"))
    for label, cost in found.costs.items():
        say(console, f"{label}: {cost.episodes:,} to run, {_price(cost)}")
    if any(cost.high for cost in found.costs.values()):
        say(
            console,
            f"Costs assume {FEW_TURNS} to {MANY_TURNS} turns a stage, or what the task cost "
            "earlier in this run. A judge and colleagues come on top. --budget sets a limit.",
            "dim",
        )
    tasks: dict[str, list[str]] = {}
    for task_id, notes in found.notes.items():
        for note in notes:
            if not any(f"{task_id}: {note}" in obstacle for obstacle in found.obstacles):
                tasks.setdefault(note, []).append(task_id)
    for note, ids in list(tasks.items())[:_MAX_NOTES_SHOWN]:
        say(console, one_line(f"! {first_few(ids, _MAX_TASKS_NAMED)}: {note}"), "yellow")
    if (rest := len(tasks) - _MAX_NOTES_SHOWN) > 0:
        say(
            console,
            f"! {counted(rest, 'more note')}. A dry run of one task shows its own.",
            "yellow",
        )
    for notice in found.notices:
        say(console, f"! {notice}", "yellow")
    for obstacle in found.obstacles:
        say(console, f"! The run would not start. {obstacle}", "red")


def _price(cost: RoughCost) -> str:
    if cost.high is None:
        return "cost unknown"
    ends = dict.fromkeys(map(dollars, (cost.low, cost.high)))
    return f"roughly {' to '.join(ends)}" if cost.high else "no cost"


def _short(folder: Path) -> str:
    return os.path.relpath(folder) if folder.is_relative_to(Path.cwd()) else str(folder)
