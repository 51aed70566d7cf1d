"""How often `dayjob compare` fails a pair of simulated runs: `python benchmarks/compare.py`."""

import random
from statistics import fmean

import click

from dayjob.reports.regressions import Key, Measured, shifts_of

_CHECKS = 4
SIZES = ((1, 1, 10), (1, 5, 1), (1, 10, 3), (1, 30, 3), (3, 10, 3))
"""Agents, tasks and trials."""


def _run(chance: random.Random, odds: list[float], trials: int) -> dict[Key, dict[str, list]]:
    """Half of all episodes pass or fail as a whole, as checks that hang together do."""
    values: dict[Key, dict[str, list]] = {}
    for number, passing in enumerate(odds):
        task = f"task{number}"
        for _ in range(trials):
            marks = [float(chance.random() < passing) for _ in range(_CHECKS)]
            marks = marks[:1] * _CHECKS if chance.random() < 0.5 else marks
            own: dict[Key, float] = {("agent", "", ""): fmean(marks)}
            own["task", task, ""] = fmean(marks)
            own |= {("skill", "", f"skill{n}"): fmean(marks[n::2]) for n in range(2)}
            own |= {("check", task, f"check{n}"): mark for n, mark in enumerate(marks)}
            for key, value in own.items():
                values.setdefault(key, {}).setdefault(task, []).append((None, value))
    return values


def alarm_rate(
    size: tuple[int, int, int], pairs: int, *, falls: bool = False, max_drop: float | None = None
) -> float:
    """The share of pairs in which any row fails. If it `falls`, one agent goes from 99% to 50%."""
    (agents, tasks, trials), chance, alarms = size, random.Random(1), 0
    for _ in range(pairs):
        measured = []
        for agent in range(agents):
            was = now = [chance.betavariate(2, 1) for _ in range(tasks)]
            if falls and agent == 0:
                was, now = [0.99] * tasks, [0.5] * tasks
            old, new = _run(chance, was, trials), _run(chance, now, trials)
            measured += [Measured(str(agent), key, old[key], new[key]) for key in old]
        alarms += any(shift.fails for shift in shifts_of(measured, max_drop))
    return alarms / pairs


@click.command()
@click.option("--pairs", default=1000, help="Pairs of equal runs. A fifth as many for the rest.")
def main(pairs: int) -> None:
    click.echo("| Agents × tasks × trials | Equal runs | 99% to 50% | Equal, `--max-drop 10` |")
    for size in SIZES:
        rates = (
            alarm_rate(size, pairs),
            alarm_rate(size, pairs // 5, falls=True),
            alarm_rate(size, pairs // 5, max_drop=10),
        )
        click.echo(f"| {' × '.join(map(str, size))} | {' | '.join(f'{r:.1%}' for r in rates)} |")


if __name__ == "__main__":
    main()
