"""All the statistics of one or several runs."""

from collections.abc import Sequence
from functools import cached_property

from dayjob.episode.result import EpisodeResult
from dayjob.reports import breakdowns
from dayjob.reports.breakdowns import CheckTally, Metric, Slice, Trials
from dayjob.reports.comparisons import Comparison, Conditions, compare
from dayjob.reports.entries import Entry, gather, grouped
from dayjob.reports.losses import CostlyCheck, Trouble, costly_checks, trouble_of
from dayjob.reports.notices import Notice, notices
from dayjob.reports.pressure import PressureSummary, pressure_summaries
from dayjob.reports.summaries import Summary, summarise
from dayjob.runs.folder import Run


class Report:
    """Each part is computed when first asked for. Lists follow the leaderboard's order."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._roster = gather(runs)
        self._stored = runs
        self.runs: list[str] = self._roster.runs
        self.episodes: list[Entry] = self._roster.entries
        groups = grouped(self.episodes, lambda entry: entry.agent).values()
        summaries = [(summarise(group), group) for group in groups]
        judged = any(summary.judge for summary, _ in summaries)
        ranked = sorted(summaries, key=lambda pair: _rank(pair[0], judged))
        self.leaderboard: list[Summary] = [summary for summary, _ in ranked]
        self._entries = {summary.agent: group for summary, group in ranked}
        self.titles = {summary.agent: summary.title for summary in self.leaderboard}
        """Each agent's name for people, which says whether it is scripted."""

    @property
    def scored(self) -> int:
        return sum(summary.scored for summary in self.leaderboard)

    @property
    def planned(self) -> int:
        return len(self.episodes)

    @cached_property
    def trials(self) -> dict[str, Trials]:
        """The episodes by agent and task."""
        return {
            agent: grouped(entries, lambda entry: entry.slot.task_id)
            for agent, entries in self._entries.items()
        }

    @cached_property
    def average_name(self) -> str:
        """`Avg@3`, or `Avg@1-3` if the planned trials differ."""
        counts = {len(each) for tasks in self.trials.values() for each in tasks.values()} or {1}
        return f"Avg@{min(counts)}" + (f"-{max(counts)}" if len(counts) > 1 else "")

    @cached_property
    def notices(self) -> list[Notice]:
        return notices(self._roster, self._conditions)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return list(compare(self._conditions))

    @cached_property
    def breakdowns(self) -> list[Slice]:
        found = (breakdowns.slices(*each, self._samples) for each in self.trials.items())
        return sorted((one for some in found for one in some), key=breakdowns.slice_order)

    @cached_property
    def checks(self) -> list[CheckTally]:
        return [one for each in self.trials.items() for one in breakdowns.check_tallies(*each)]

    @cached_property
    def troubles(self) -> list[Trouble]:
        scored = (summary for summary in self.leaderboard if summary.scored)
        return [trouble_of(self._entries[s.agent], s.stop_reasons) for s in scored]

    @cached_property
    def costly_checks(self) -> list[CostlyCheck]:
        return list(costly_checks(self.trials, self._conditions))

    @cached_property
    def metrics(self) -> list[Metric]:
        found = (breakdowns.metrics(*each, self._samples) for each in self.trials.items())
        return sorted((one for some in found for one in some), key=lambda metric: metric.name)

    @cached_property
    def pressure(self) -> list[PressureSummary]:
        return list(pressure_summaries(self._stored, self.episodes))

    @cached_property
    def _conditions(self) -> list[Conditions]:
        """An agent under pressure is compared only with its own plain episodes."""
        groups = self._entries.values()
        return [Conditions.of(entries) for entries in groups if not entries[0].agent.pressure]

    @cached_property
    def _samples(self) -> dict[str, EpisodeResult]:
        scored_last = sorted(self.episodes, key=lambda entry: entry.scored is not None)
        return {entry.slot.task_id: entry.result for entry in scored_last if entry.result}


def _rank(summary: Summary, any_judged: bool) -> tuple[bool, bool, float, str]:
    """An upper bound never outranks a judged score."""
    mean = summary.score.mean
    return mean is None, any_judged and summary.upper_bound, -round(mean or 0, 12), summary.agent
