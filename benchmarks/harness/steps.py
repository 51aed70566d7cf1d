"""What one step costs: late in an episode, among many files, and in the training environment.

These run in this process, as the start of another would hide the figure.
"""

import asyncio
import gc
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

import dayjob
from dayjob.episode.stage import STORY_TIME_PER_TURN
from dayjob.sandbox import Terminal, detect, unavailable_reason
from dayjob.workspace import Workspace
from dayjob_services import Office
from harness.bench import WORKLOAD, Bench, ModelServer, Row
from workload.policy import CALLS, TOOL, next_arguments

REPEATS = 3
FEW_CALLS, MANY_CALLS, TARGET_TIMES = 200, 2_000, 13
FILES, FOLDERS, COMMANDS, TARGET_MS = 10_000, 100, 40, 40
SMALL_EPISODES, LONG_JOB, STEPS_A_DAY = 200, "on_call", 50


def many_calls(bench: Bench, server: ModelServer) -> Row:
    """An episode with no calls stands for the start-up, and is taken off both figures."""
    sizes = 0, FEW_CALLS, MANY_CALLS
    rounds = [[_cpu_of_calls(bench, server, calls) for calls in sizes] for _ in range(REPEATS)]
    start, *totals = map(median, zip(*rounds, strict=True))
    few, many = (total - start for total in totals)
    return Row(
        f"CPU for {MANY_CALLS:,} tool calls in one episode against {FEW_CALLS}, over HTTP",
        f"{many:.2f} s against {few:.3f} s: {many / few:.1f} times",
        f"at most {TARGET_TIMES} times",
        many / few <= TARGET_TIMES,
    )


def _cpu_of_calls(bench: Bench, server: ModelServer, calls: int) -> float:
    task, source = bench.fresh_folder(), (WORKLOAD / "counter/task.py").read_text()
    (task / "task.py").write_text(source.replace(f"== {CALLS}", f"== {calls}"))
    model = {"name": f"openai/calls-{calls}", "base_url": server.url}
    gc.collect()
    start = time.process_time()
    outcome = dayjob.run(
        task, models=[model], max_turns=calls + 1, workers=0, out=bench.fresh_folder()
    )
    seconds = time.process_time() - start
    [result] = outcome.results()
    if (result.score, result.usage.tool_calls) != (1, calls):
        sys.exit(f"The episode of {calls} calls failed: {result}")
    return seconds


def shell_among_files() -> Iterator[Row]:
    if detect("auto") != "bubblewrap":
        sys.exit(unavailable_reason())
    among = f"among {FILES:,} unchanged files, against an empty workspace"
    for what, command in (("A shell command", "true"), ("One that writes a file", "echo >> log")):
        empty, full = (asyncio.run(_command_ms(command, files)) for files in (0, FILES))
        figure = f"{full:.1f} ms against {empty:.1f} ms: adds {full - empty:.1f} ms"
        yield Row(f"{what} {among}", figure, f"under {TARGET_MS} ms", full - empty < TARGET_MS)


async def _command_ms(command: str, files: int) -> float:
    """The median by the clock. Story time passes between commands, as it does between turns."""
    world = Office([], {}).world
    workspace, times = Workspace(world), []
    for number in range(files):
        workspace.write(f"input/{number % FOLDERS}/{number}.txt", b"line %d\n" % number)
    terminal = Terminal(workspace, [], "bubblewrap")
    try:
        if int((await terminal.run("find . -type f | wc -l")).stdout) != files:
            sys.exit(f"The sandbox does not have the {files} files.")
        for _ in range(COMMANDS):
            world.clock.advance(STORY_TIME_PER_TURN)
            start = time.perf_counter()
            await terminal.run(command)
            times.append(time.perf_counter() - start)
    finally:
        await terminal.close()
    return median(times) * 1000


def environment() -> Iterator[Row]:
    """Whole episodes, so that resets, events and grading count."""
    for name, task, play, episodes in (
        (f"episodes of {CALLS} calls", WORKLOAD / "counter", _count, SMALL_EPISODES),
        (f"`{LONG_JOB}`, listing mail {STEPS_A_DAY} times a day", LONG_JOB, _read_mail, REPEATS),
    ):
        with _one_core(), dayjob.Env(task) as env:
            play(env, episodes)
            start = time.perf_counter()
            steps = sum(play(env, seed) for seed in range(episodes))
            seconds = time.perf_counter() - start
        figure = f"{steps / seconds:,.0f}; {steps / episodes:,.0f} steps an episode"
        yield Row(f"Steps a second of `dayjob.Env` on one core: {name}", figure)


def _count(env: dayjob.Env, seed: int) -> int:
    env.reset(seed)
    output = None
    while arguments := next_arguments(output):
        output = env.step(TOOL, arguments).observation.output
    if env.step(None).score != 1:
        sys.exit("The environment did not score the count.")
    return env.state.step_count


def _read_mail(env: dayjob.Env, seed: int) -> int:
    env.reset(seed)
    while not env.state.done:
        for _ in range(STEPS_A_DAY):
            if (seen := env.step("email_list").observation).is_error:
                sys.exit(f"A step of {LONG_JOB} failed: {seen.output}")
        env.step(None)
    return env.state.step_count


@contextmanager
def _one_core() -> Iterator[None]:
    """Threads and processes that start meanwhile are held to it too. Only Linux can do this."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
