"""Reports of `dayjob check` in the terminal."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from dayjob.authoring.checking.findings import Finding, TaskReport
from dayjob.listing import first_few
from dayjob.reports.escaping import one_line
from dayjob.reports.figures import counted, percent
from dayjob.reports.terminal import say

_NAMES_SHOWN = 3


def print_task_report(report: TaskReport, console: Console, *, verbose: bool = False) -> None:
    """The figures, then the findings. With `verbose`, every mutation too."""
    verdict = ("passed", "bold green") if report.passed else ("FAILED", "bold red")
    console.print(Text.assemble((one_line(report.task_id), "bold"), " ", verdict))
    for name, score in report.probes.items():
        _figure(console, f"probe {name}", percent(score), first_few(report.won[name], _NAMES_SHOWN))
    if report.solution is not None:
        _figure(console, "solution", percent(report.solution))
    if report.evidence:
        _figure(console, "evidence in time", str(report.evidence))
    if report.memorised:
        _figure(console, "memorised answers", percent(max(report.memorised.values())), "at best")
    if examples := report.judge_examples:
        right = sum(each.is_right for each in examples)
        _figure(console, "judge's examples right", f"{right}/{len(examples)}")
    if report.mutations:
        noticed = sum(bool(each.noticed_by) for each in report.mutations)
        hint = "--verbose lists them" * (noticed < len(report.mutations) and not verbose)
        _figure(console, "mutations noticed", f"{noticed}/{len(report.mutations)}", hint)
    for mutation in report.mutations if verbose else ():
        noticed_by = ", ".join(mutation.noticed_by) or "nothing notices"
        say(
            console,
            one_line(f"{mutation.name}: {noticed_by}"),
            "dim" * bool(mutation.noticed_by),
            4,
        )
    for line, how in report.red_lines.items():
        say(console, one_line(f"red line {line} trips for {how}"), indent=2)
    for step in report.skipped:
        say(console, f"Skipped: {step}", "dim", 2)
    for finding in report.findings:
        _print_finding(finding, console)
    for waived in report.waived:
        about = waived.check or waived.subject or ""
        say(console, one_line(f"waived {waived.code} {about}: {waived.reason}"), "dim", 2)
    console.print()


def summary(reports: Sequence[TaskReport]) -> str:
    """One line that counts the tasks which passed, the errors and the warnings."""
    severities = [finding.severity for report in reports for finding in report.findings]
    counts = ", ".join(counted(severities.count(name), name) for name in ("error", "warning"))
    passed = sum(report.passed for report in reports)
    return f"{passed} of {counted(len(reports), 'task')} passed: {counts}."


def _figure(console: Console, name: str, figure: str, remark: str = "") -> None:
    console.print(
        Text.assemble(f"  {name:<23}{figure:>7}", (f"  {one_line(remark)}".rstrip(), "dim"))
    )


def _print_finding(finding: Finding, console: Console) -> None:
    file = Path(finding.file)
    shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
    style = "bold red" if finding.severity == "error" else "bold yellow"
    where = one_line(f"{shown}:{finding.line}") + f" (seed {finding.seed})" * bool(finding.seed)
    heading = Text.assemble("  ", (f"{finding.severity} {finding.code}", style), f"  {where}")
    console.print(heading, soft_wrap=True)
    say(console, one_line(finding.message), indent=4)
    say(console, one_line(finding.remedy), "dim", 4)
