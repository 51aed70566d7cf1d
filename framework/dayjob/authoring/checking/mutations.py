"""Mutation testing: corrupt the solution in one way at a time, and see which checks notice."""

from functools import partial
from itertools import chain, islice, zip_longest

from dayjob.authoring.checking.corruption import cells_of
from dayjob.authoring.checking.effects import Effect, FileEffect, effects_of
from dayjob.authoring.checking.findings import Mutation
from dayjob.authoring.checking.probes import is_guard
from dayjob.authoring.checking.runner import Runner
from dayjob.authoring.checking.solution import Solved
from dayjob.authoring.checking.steps import ScriptCall
from dayjob.authoring.checking.task_facts import TaskFacts

MAX_MUTATIONS = 64
"""Every effect is dropped and corrupted. Single columns and arguments fill up to this number."""
MAX_SAMPLED = 3
"""How many effects of a long job are dropped and corrupted."""
UNJUDGED = "(not judged)"
"""Stands for what noticed a mutation that only a judge could."""


async def try_mutation(
    runner: Runner,
    solved: Solved,
    how: str,
    effect: Effect,
    steps: list[ScriptCall],
    *,
    brief: bool,
) -> list[str]:
    """Play the changed `steps`, and report and return the checks and red lines that notice."""
    name, stage = f"{how} {effect.name}", effect.step.stage
    played = await runner.replay_mutated(f"the mutation '{name}'", steps, stage, brief=brief)
    noticed = [check.id for check in played.worse_than(solved.played)]
    noticed += [line for line in played.tripped if line not in solved.played.tripped]
    # A judge would have another text to read, so nothing shows that the change goes unnoticed.
    if not noticed and played.episode.judge.unread - solved.played.episode.judge.unread:
        noticed = [UNJUDGED]
    runner.report.mutations.append(Mutation(name, noticed))
    return noticed


class Mutator:
    """Drops and corrupts each effect of the solution, and reports what goes unnoticed."""

    def __init__(self, runner: Runner, solved: Solved, facts: TaskFacts) -> None:
        self._runner, self._solved, self._facts = runner, solved, facts
        self._try = partial(try_mutation, runner, solved)

    async def run(self) -> None:
        effects = effects_of(self._solved.steps, self._runner.task)
        if self._runner.is_long:
            await self._sample(effects)
            return
        read = [effect for effect in effects if await self._whole(effect)]
        # Tables first. Of many calls to one tool in a stage, the first stands for the others.
        parts: dict[object, tuple[Effect, str]] = {}
        for effect in sorted(read, key=lambda each: not isinstance(each, FileEffect)):
            kind = effect.subject if isinstance(effect, FileEffect) else effect.step.tool
            for part in (
                effect.parts if len(effect.parts) > 1 or isinstance(effect, FileEffect) else ()
            ):
                parts.setdefault((effect.step.stage, kind, part), (effect, part))
        report, left_out = self._runner.report, 0
        for effect, part in parts.values():
            if len(report.mutations) < MAX_MUTATIONS or self._options(effect, part):
                await self._part(effect, part)
            else:
                left_out += 1
        if left_out:
            report.skipped.append(f"{left_out} mutations of single columns or arguments.")

    async def _sample(self, effects: list[Effect]) -> None:
        """The first use of each tool, then the second, and so on."""
        by_tool: dict[str, list[Effect]] = {}
        for effect in effects:
            by_tool.setdefault(effect.step.tool, []).append(effect)
        in_turn = filter(None, chain.from_iterable(zip_longest(*by_tool.values())))
        for effect in islice(in_turn, MAX_SAMPLED):
            await self._whole(effect)
        self._runner.report.skipped.append(
            f"Mutations of single columns, and of all but {min(MAX_SAMPLED, len(effects))} of the "
            f"solution's {len(effects)} effects: the job is long."
        )

    async def _whole(self, effect: Effect) -> bool:
        """Says whether anything reads what the effect says."""
        dropped = await self._try("drop", effect, effect.dropped(), brief=True)
        corrupted = effect.corrupted()
        says_something = corrupted != self._solved.steps
        read = says_something and await self._try("corrupt", effect, corrupted, brief=True)
        if not dropped:
            message = f"Nothing notices when the solution leaves out {effect.name}."
            self._runner.note("effect-unnoticed", message, effect.place, subject=effect.subject)
        elif says_something and not read and dropped != [UNJUDGED]:
            checks = [check.id for check in self._runner.task.checks if check.id in dropped]
            message = (
                f"{effect.name} is needed for {', '.join(dropped)}, but nonsense does as well."
            )
            check = checks[0] if checks else dropped[0]
            self._runner.note("content-unchecked", message, check=check, subject=effect.subject)
        return bool(read)

    async def _part(self, effect: Effect, part: str) -> None:
        options = self._options(effect, part)
        readers = await self._try(
            f"corrupt {part} of", effect, effect.corrupted(part), brief=not options
        )
        if readers and isinstance(effect, FileEffect) and options:
            stuffed = effect.corrupted(part, lambda cell: cell and " ".join(options))
            strict = await self._try(f"stuff {part} of", effect, stuffed, brief=False)
            for check in self._runner.task.checks:
                if check.id in {*readers} - {*strict} and not is_guard(self._runner, check):
                    message = (
                        f"{check.id} still passes when {part} in {effect.path} holds all of "
                        f"{', '.join(options)} at once."
                    )
                    self._runner.note("accepts-every-value", message, check=check.id, subject=part)

    def _options(self, effect: Effect, part: str) -> list[str]:
        """The values that a column may hold, if the instructions list them."""
        if not isinstance(effect, FileEffect):
            return []
        cells, options = cells_of(effect.path, effect.content, part), self._facts.options(part)
        return options if cells and len(options) > 1 and set(cells) <= set(options) else []
