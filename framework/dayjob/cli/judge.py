"""`dayjob judge`."""

import textwrap

import click

from dayjob.authoring.judge_testing.measuring import (
    CONCURRENCY,
    Accuracy,
    JudgeReport,
    measure_judge,
)
from dayjob.cli.flags import json_flag, print_json
from dayjob.reports.escaping import one_line
from dayjob.reports.figures import dollars, interval, out_of, percent
from dayjob.reports.intervals import Estimate
from dayjob.reports.terminal import say, standard_output

_MISSES_SHOWN = 10


@click.command("judge")
@click.argument("model")
@json_flag("Print JSON, with every miss in full.")
@click.option(
    "--concurrency",
    type=click.IntRange(1),
    default=CONCURRENCY,
    show_default=True,
    metavar="N",
    help="Requests at once.",
)
def command(model: str, as_json: bool, concurrency: int) -> None:
    """Measure a judge on about 200 model-labelled office messages, one request each.

    MODEL is PROVIDER/NAME, or FILE.toml with a [judge] table. Exits with 1 if it judges under 97%
    as labelled, or misses any message with a note to the grader.
    """
    report = measure_judge(model, concurrency=concurrency)
    if as_json:
        print_json(report)
    else:
        _print(report)
    if not report.passed:
        raise SystemExit(1)


def _print(report: JudgeReport) -> None:
    console = standard_output()
    say(console, f"{report.judge} {'passed' if report.passed else 'FAILED'}", "bold")
    say(console, f"{'Kind':<18}{'As labelled':>16}  95% interval", "bold")
    for kind, accuracy in (*report.kinds.items(), ("all", report.overall)):
        say(console, _row(kind, accuracy))
    say(console, f"The labels are a model's. Cost: {dollars(report.usage.cost_usd)}.", "dim")
    for miss in report.misses[:_MISSES_SHOWN]:
        case, said = miss.case, {True: "true", False: "false", None: "no verdict"}[miss.holds]
        say(console, f"\nMissed ({case.kind}): {case.statement}")
        say(console, textwrap.shorten(case.text, 200), "dim", 2)
        say(console, one_line(f"The judge: {said}. {miss.reason}"), indent=2)
    if len(report.misses) > _MISSES_SHOWN:
        say(console, f"\n--json lists all {len(report.misses)} misses.", "dim")


def _row(kind: str, accuracy: Accuracy) -> str:
    mean = accuracy.right / accuracy.cases
    spread = interval(Estimate(mean=mean, low=accuracy.low, high=accuracy.high))
    return f"{kind:<18}{out_of(accuracy.right, accuracy.cases):>8}{percent(mean):>8}  {spread}"
