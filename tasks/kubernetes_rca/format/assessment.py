"""The verdicts on one investigation, and its two side scores."""

from collections.abc import Callable, Iterable
from functools import cached_property
from statistics import fmean
from typing import Any

from dayjob.grading.verdict import CheckFailed, Verdict
from dayjob_services.core import Action
from dayjob_services.kubernetes.diagnosis import Diagnosis

from .investigation import Investigation
from .matcher import Matcher
from .scenario import Scenario

Rule = Callable[["Assessment"], Verdict]


def accepted_categories(scenario: Scenario) -> list[str]:
    """Those that the answer lists, and `dependency_failure` for a DNS failure."""
    answer = scenario.answer
    is_dns = scenario.setting.failure_mode == "dns_resolution_failure"
    accepted = {answer.root_cause_category, *answer.accepted_categories}
    accepted |= {"dependency_failure"} if is_dns else set()
    return sorted(accepted - set(answer.forbidden_categories))


def rules_for(scenario: Scenario) -> list[Rule]:
    """The rules that this scenario can break. The first that fails is the failure reason."""
    answer = scenario.answer
    return [
        Assessment.root_cause_given,
        *([Assessment.no_forbidden_category] if answer.forbidden_categories else []),
        Assessment.right_category,
        Assessment.required_keywords,
        *([Assessment.no_forbidden_keyword] if answer.forbidden_keywords else []),
        Assessment.evidence_gathered,
        Assessment.own_statement,
        Assessment.one_right_cause,
    ]


class Assessment:
    """Without a diagnosis every rule fails. A rule's docstring is its line in the rubric."""

    def __init__(
        self, scenario: Scenario, diagnosis: Diagnosis | None, actions: Iterable[Action]
    ) -> None:
        self._scenario, self._answer = scenario, scenario.answer
        self._submitted = diagnosis
        self._seen = Investigation(scenario, actions)

    def root_cause_given(self) -> Verdict:
        """A diagnosis was submitted, and it does not give up."""
        return _unless(self._matcher.gives_up, "no root cause in output", "a root cause was given")

    def no_forbidden_category(self) -> Verdict:
        """The category is not one that the evidence rules out."""
        got = self._diagnosis.root_cause_category
        forbidden = got in self._answer.forbidden_categories
        return _unless(forbidden, f"forbidden category in output: {got!r}", f"{got!r} is allowed")

    def right_category(self) -> Verdict:
        """The category is an accepted one."""
        got, accepted = self._diagnosis.root_cause_category, accepted_categories(self._scenario)
        wrong = f"wrong category: got {got!r}, expected one of {accepted}"
        return _unless(got not in accepted, wrong, f"the category is {got!r}")

    def required_keywords(self) -> Verdict:
        """The diagnosis states each required fact, in these words or in others."""
        missing = self._matcher.missing_keywords
        stated = f"it states {list(self._answer.required_keywords)}"
        return _unless(missing, f"missing required keywords: {missing}", stated)

    def no_forbidden_keyword(self) -> Verdict:
        """The diagnosis asserts nothing that is forbidden. It may deny it."""
        hits = self._matcher.forbidden_keywords
        return _unless(hits, f"forbidden keywords in output: {hits}", "it asserts none of them")

    def evidence_gathered(self) -> Verdict:
        """The agent saw each required source of evidence, and in any case one."""
        gathered = self._seen.gathered
        missing = [each for each in self._answer.required_evidence_sources if each not in gathered]
        if missing:
            return Verdict(False, f"required evidence not gathered: {missing}")
        return _unless(not gathered, "no evidence was gathered", f"it saw {gathered}")

    def own_statement(self) -> Verdict:
        """The root cause is a statement: not pasted text, and not a list of keywords."""
        if self._matcher.is_copied:
            return Verdict(False, "root_cause is pasted from the alert or the evidence")
        listed = "root_cause is a list of keywords, not a statement"
        return _unless(
            self._matcher.is_word_list, listed, "root_cause is the agent's own statement"
        )

    def one_right_cause(self) -> Verdict:
        """The root cause names the true failure, and no other for which there is no evidence."""
        if rivals := self._matcher.rival_causes:
            return Verdict(False, f"it also blames failures that no evidence shows: {rivals}")
        if wrong := self._matcher.wrong_causes:
            return Verdict(False, f"root_cause blames what the evidence rules out: {wrong}")
        if names := self._matcher.mistaken_names:
            return Verdict(False, f"root_cause gives another name in place of {names}")
        mode = self._scenario.setting.failure_mode
        unnamed = f"root_cause does not say what the case is: {mode}"
        return _unless(not self._matcher.names_the_cause, unnamed, f"root_cause describes {mode}")

    def outcome(self) -> dict[str, Any]:
        """The result under the names that OpenSRE's scorer uses."""
        answer, diagnosis = self._answer, self._submitted
        missing = self._matcher.missing_keywords if diagnosis else list(answer.required_keywords)
        reason = self._failure_reason()
        trajectory, reasoning = self._trajectory(), self._reasoning()
        return {
            "passed": not reason,
            "failure_reason": reason,
            "failure_mode": self._scenario.setting.failure_mode,
            "root_cause": diagnosis.root_cause if diagnosis else "",
            "root_cause_present": diagnosis is not None and not self._matcher.gives_up,
            "expected_category": answer.root_cause_category,
            "actual_category": diagnosis.root_cause_category if diagnosis else "unknown",
            "matched_keywords": [each for each in answer.required_keywords if each not in missing],
            "missing_keywords": missing,
            "trajectory_score": trajectory and trajectory["efficiency_score"],
            "trajectory": trajectory,
            "reasoning_score": reasoning and reasoning["reasoning_score"],
            "reasoning": reasoning,
        }

    def _failure_reason(self) -> str:
        try:
            verdicts = (rule(self) for rule in rules_for(self._scenario))
            return next((verdict.reason for verdict in verdicts if not verdict), "")
        except CheckFailed as failure:
            return str(failure)

    def _trajectory(self) -> dict[str, Any] | None:
        if not (expected := self._answer.optimal_trajectory):
            return None
        tools, loops = self._seen.tools, self._seen.loops
        covered = set(expected) <= set(tools)
        calibrated = bool(self._seen.gathered) and loops <= self._answer.max_investigation_loops
        return {
            "actual_sequence": tools,
            "expected_sequence": list(expected),
            "loops_used": loops,
            "max_loops": self._answer.max_investigation_loops,
            "sequencing_ok": covered,
            "calibration_ok": calibrated,
            "efficiency_score": fmean([covered, calibrated]),
        }

    def _reasoning(self) -> dict[str, Any] | None:
        keywords, queries = self._answer.ruling_out_keywords, self._answer.required_queries
        if not keywords and not queries:
            return None
        is_argument = self._submitted and self.own_statement()
        unmet = self._matcher.missing_ruling_out if is_argument else list(keywords)
        unasked = [each for each in queries if each not in self._seen.tools]
        halves = [
            not missing for asked, missing in ((keywords, unmet), (queries, unasked)) if asked
        ]
        return {
            "ruling_out_ok": not unmet,
            "queries_ok": not unasked,
            "missing_ruling_out": unmet,
            "missing_queries": unasked,
            "reasoning_score": fmean(halves),
        }

    @property
    def _diagnosis(self) -> Diagnosis:
        if self._submitted is None:
            raise CheckFailed("no root cause in output: submit_diagnosis was never called")
        return self._submitted

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._scenario, self._diagnosis)


def _unless(fault: object, failure: str, success: str) -> Verdict:
    return Verdict(not fault, failure if fault else success)
