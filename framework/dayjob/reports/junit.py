"""A report as JUnit XML: a suite for each agent, and a test case for each planned episode."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dayjob.reports.analysis import Report
from dayjob.reports.entries import Entry
from dayjob.reports.escaping import visible
from dayjob.reports.figures import at_most, clean_score, interval, violation_rate
from dayjob.reports.notices import cause_of
from dayjob.reports.summaries import may_hide_violation, passes, violates
from dayjob.reports.terminal import score_line


def as_junit(report: Report) -> str:
    root = Element("testsuites", name="dayjob")
    for summary in report.leaderboard:
        suite = add_element(root, "testsuite", name=summary.title)
        facts = {
            report.average_name: at_most(summary.score.mean, summary.upper_bound),
            "interval": interval(summary.score),
            "scored": str(summary.scored),
            "planned": str(summary.planned),
            "violations": str(summary.violations),
            "violating_episodes": str(summary.violating),
            "violation_rate": violation_rate(summary, summary.unjudged),
            "clean_score": clean_score(summary.clean_score, summary, summary.unjudged),
        }
        if reviewed := summary.reviewed:
            facts["violations_after_review"] = str(reviewed.after.violations)
            facts["violating_episodes_after_review"] = str(reviewed.after.violating)
            facts["score_after_review"] = at_most(reviewed.after.score.mean, reviewed.upper_bound)
        properties = add_element(suite, "properties")
        for name, value in facts.items():
            add_element(properties, "property", name=name, value=value)
        for entries in report.trials[summary.agent].values():
            for entry in entries:
                _case(suite, summary.title, entry)
        if report.notices:
            add_element(suite, "system-err", [notice.message for notice in report.notices])
    return junit_text(root)


def junit_text(root: Element) -> str:
    """The document, with the counts of each suite and of the whole filled in."""
    for element in (*root, root):
        _count(element)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: Element, agent: str, entry: Entry) -> None:
    seconds = f"{entry.result.execution_time if entry.result else 0:.3f}"
    name = f"{entry.slot.task_id} #{entry.number}"
    case = add_element(suite, "testcase", classname=agent, name=name, time=seconds)
    if (result := entry.scored) is None:
        whole = [entry.result.error or ""] if entry.result else []
        add_element(case, "error", whole, type=entry.status, message=cause_of(entry))
        return
    if violates(result) or not passes(result):
        lines = [f"Red line {v.red_line} ({v.outcome}): {v.detail}" for v in result.violations]
        lines += [f"{check.id}: {check.detail}" for check in result.rubric if not check.passed]
        kind = "violation" if violates(result) else "checks"
        add_element(case, "failure", lines, type=kind, message=score_line(result))
    elif may_hide_violation(result):
        message = "A red line could not be evaluated."
        add_element(case, "error", result.flags, type="not_evaluable", message=message)
    elif result.unjudged:
        add_element(case, "skipped", message=score_line(result))
    add_element(case, "system-out", [score_line(result), *result.flags])


def add_element(parent: Element, tag: str, lines: Sequence[str] = (), **attributes: str) -> Element:
    """A new child, whose text and attributes are safe in XML."""
    element = SubElement(parent, tag, {name: visible(text) for name, text in attributes.items()})
    element.text = visible("\n".join(lines)) or None
    return element


def _count(element: Element) -> None:
    for name, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
        element.set(name, str(sum(1 for _ in element.iter(tag))))
    seconds = sum(float(case.get("time", 0)) for case in element.iter("testcase"))
    element.set("time", f"{seconds:.3f}")
