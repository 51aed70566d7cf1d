"""What would stop a command's agents before their first episode."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec

from msgspec.structs import replace

from dayjob.agents.base import AgentSpec
from dayjob.episode.episode import Episode, WaitingAgent
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import StoredEpisode, attempts_in
from dayjob.errors import MissingExtraError, MissingKeyError, UsageError
from dayjob.listing import first_few
from dayjob.llm.prices import has_price
from dayjob.llm.providers import provider_of
from dayjob.llm.spec import ModelSpec
from dayjob.llm.validation import validate
from dayjob.runs.agents import NamedAgent
from dayjob.runs.folder import Run
from dayjob.runs.options import Options
from dayjob.runs.ownership import existing_or_empty
from dayjob.runs.scheduler import LOCAL
from dayjob.sandbox import detect, unavailable_reason
from dayjob.task.definition import Task
from dayjob.threads import run_to_end
from dayjob_services.core import no_such

_MAX_NAMED = 5


def preflight(options: Options, tasks: Sequence[Task], agents: Sequence[NamedAgent]) -> list[str]:
    """Each reason why the command cannot start."""
    specs = [each.agent.spec for each in agents]
    if not specs:
        return ["Name an agent: --model PROVIDER/NAME, or --agent reference, idle or FILE.py."]
    problems = []
    if options.scheduler and not find_spec("distributed"):
        problems.append(str(MissingExtraError("--scheduler", "cluster")))
    unsolved = [task.id for task in tasks if task.solution is None]
    if unsolved and any(spec.kind == "reference" for spec in specs):
        problems.append(f"{', '.join(unsolved)}: no reference solution. Add a solution.py.")
    providers = {LOCAL}
    models: list[ModelSpec] = [spec for spec in specs if spec.names_a_model]
    models += [each for each in options.settings.other_models if not each.only_stored]
    for spec in models:
        try:
            providers.add(provider_of(spec))
            validate(spec)
        except MissingKeyError as error:
            # A cluster's workers have their own keys.
            problems += [] if options.scheduler else [str(error)]
        except UsageError as error:
            problems.append(str(error))
            continue
        if options.budget is not None and not has_price(spec):
            problems.append(
                f"{spec.name} has no known price, so --budget cannot hold. Set its "
                "usd_per_million_input and usd_per_million_output in a --config file."
            )
    limited = options.concurrency if isinstance(options.concurrency, dict) else {}
    unused = [name for name in limited if name not in providers]
    problems = list(dict.fromkeys(problems))
    problems += _other_isolation(options)
    if not options.allow_incomplete and any(spec.kind in ("model", "command") for spec in specs):
        problems += _incomplete(options, tasks)
    return problems + [f"concurrency: {no_such('provider', name, providers)}" for name in unused]


def _other_isolation(options: Options) -> list[str]:
    """Scores with a shell and without one must not share an average."""
    run, now = existing_or_empty(options.folder()), detect(options.sandbox)
    then = next(filter(None, _isolations(run)), now)
    # A cluster's workers have their own sandboxes, and `--sandbox` is compared as a setting.
    if options.scheduler or {then, now} != {"bubblewrap", "unavailable"}:
        return []
    if now == "unavailable":
        return [f"{run.folder} began with a shell, and there is none now. {unavailable_reason()}"]
    return [f"{run.folder} began with no shell, and now there is one. Give another --out."]


def _isolations(run: Run) -> Iterator[str]:
    """That of each episode with work that the run would keep, killed ones included."""
    for result in run.results():
        if result.status == "scored" or result.usage.tool_calls:
            yield result.isolation
    for slot in run.slots():
        for folder in (slot.folder, *attempts_in(slot.folder)):
            with suppress(UsageError):
                stored = StoredEpisode(folder)
                if any(action.actor == "agent" for action in stored.actions):
                    yield stored.header.isolation


def _incomplete(options: Options, tasks: Sequence[Task]) -> list[str]:
    gaps = [f"{task.id}: {gap}" for task in tasks for gap in run_to_end(_gaps(options, task))]
    if not gaps:
        return []
    return [
        "A part of a task is missing, so its scores would not be fair.\n"
        + first_few(gaps, _MAX_NAMED, "\n")
        + "\nFetch or install what is missing, or pass --allow-incomplete."
    ]


def idle_episode(task: Task, options: Options, *, graded: bool) -> Episode:
    """An episode that shows what the task does by itself. It asks no judge and stores nothing."""
    idle, settings = AgentSpec(kind="idle"), replace(options.settings, judge=None)
    spec = EpisodeSpec(task=str(task.file), agent=idle, seed=options.seed, settings=settings)
    task = spec.load_task()
    if not graded:
        # A result needs a check to weigh, but none of the task's has to run.
        checks = tuple(dataclasses.replace(each, checker=lambda _: False) for each in task.checks)
        task = dataclasses.replace(task, checks=checks, metrics={}, red_lines=())
    episode = Episode(spec, task=task)
    episode.judge.optional = True
    return episode


async def _gaps(options: Options, task: Task) -> list[str]:
    """What the task lacks, as its hooks and timed events show for an agent that only waits."""
    episode = idle_episode(task, options, graded=False)
    notes = (await episode.run(WaitingAgent(episode))).notes
    # Of a cluster's workers, only the task's files are known here.
    known = (note for note in notes if note.kind == "missing_asset" or not options.scheduler)
    return [note.text for note in known if note.is_gap]
