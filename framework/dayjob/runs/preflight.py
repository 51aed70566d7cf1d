"""What would stop a command's agents before their first episode."""

from collections.abc import Sequence
from importlib.util import find_spec

from dayjob.errors import MissingExtraError, MissingKeyError, UsageError
from dayjob.llm.prices import has_price
from dayjob.llm.providers import provider_of
from dayjob.llm.spec import ModelSpec
from dayjob.llm.validation import validate
from dayjob.runs.agents import NamedAgent
from dayjob.runs.options import Options
from dayjob.runs.scheduler import LOCAL
from dayjob.task.definition import Task
from dayjob_services.core import no_such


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
    models: list[ModelSpec] = [spec for spec in specs if spec.kind == "model"]
    if (judge := options.settings.judge) and not judge.only_stored:
        models.append(judge)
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
    return problems + [f"concurrency: {no_such('provider', name, providers)}" for name in unused]
