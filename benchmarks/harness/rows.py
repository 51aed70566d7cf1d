"""The measurements of `dayjob run`, each as rows of the table."""

import random
import shutil
import sys
from collections.abc import Iterable, Iterator
from statistics import median

from harness.bench import WORKLOAD, Bench, Cost, ModelServer, Row
from harness.sides import Dayjob, Inspect
from workload.policy import CALLS

EPISODES, ROUNDS = 200, 3
HELP_RUNS = 5
FEW, MANY = 1_000, 10_000
ASSET_FILES, ASSET_BYTES, ASSET_TRIALS = 10, 5_000_000, 100


def against_inspect(
    bench: Bench, ours: Dayjob, theirs: Inspect, server: ModelServer
) -> Iterator[Row]:
    for name, where, share in (("in-process model", None, 12), ("loopback server", server, 14)):
        sides = ours, theirs
        for side in sides:
            side.run(1, where)  # Compiles the bytecode.
        rounds = [[_batch(side, where) for side in sides] for _ in range(ROUNDS)]
        a, b = map(_median, zip(*rounds, strict=True))
        each = f"{_ms(a.cpu / EPISODES)} against {_ms(b.cpu / EPISODES)}"
        yield _share(f"CPU per episode, {name}", each, b.cpu / a.cpu, share)
        yield Row("The same runs: clock, peak memory", f"{_whole(a)} against {_whole(b)}")
        if not where:
            usual = theirs.run(EPISODES, tuned=False).cpu
            each = f"{_ms(a.cpu / EPISODES)} against {_ms(usual / EPISODES)}: 1/{usual / a.cpu:.1f}"
            yield Row("CPU per episode, with Inspect's default logging", each)
    pairs = [
        [bench.measure([side.program, "--help"]).seconds for side in (ours, theirs)]
        for _ in range(HELP_RUNS)
    ]
    quick, slow = map(median, zip(*pairs, strict=True))
    yield _share("`--help`, by the clock", f"{_ms(quick)} against {_ms(slow)}", slow / quick, 8)


def _batch(side: Dayjob | Inspect, server: ModelServer | None) -> Cost:
    if server:
        server.tally()
    cost = side.run(EPISODES, server)
    if server and (requests := server.tally()["requests"]) != EPISODES * (CALLS + 1):
        sys.exit(f"{type(side).__name__} sent {requests} requests for {EPISODES} episodes.")
    return cost


def _median(costs: Iterable[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.cpu)[ROUNDS // 2]


def waiting(
    ours: Dayjob,
    server: ModelServer,
    model: str,
    episodes: int,
    gigabytes: int,
    open_files: int | None = None,
) -> Iterator[Row]:
    """The model `slow` holds all at each turn, and `late` at the last, when they are largest."""
    ours.run(1, server)
    server.tally()
    flags = "--concurrency", episodes
    cost = ours.run(
        episodes, server, model=f"{model}-{episodes}", flags=flags, open_files=open_files
    )
    tally = server.tally()
    retried = tally["requests"] - episodes * (CALLS + 1)
    yield Row(
        f"{episodes:,} episodes waiting at once" + f", `ulimit -n {open_files}`" * bool(open_files),
        f"{cost.megabytes:.0f} MB; {tally['most_waiting']:,} at once, all scored; "
        f"{_ms(cost.cpu / episodes)} of CPU each",
        f"under {gigabytes} GB, no error",
        cost.megabytes < gigabytes * 1000 and tally["most_waiting"] == episodes and not retried,
    )


def long_runs(ours: Dayjob) -> Iterator[Row]:
    ours.run(1)
    few, many = ours.run(FEW), ours.run(MANY)
    name = f"{MANY:,} episodes against {FEW:,}"
    for what, a, b, unit in (
        ("clock per episode", many.seconds / MANY * 1000, few.seconds / FEW * 1000, "ms"),
        ("CPU per episode", many.cpu / MANY * 1000, few.cpu / FEW * 1000, "ms"),
        ("peak memory", many.megabytes, few.megabytes, "MB"),
    ):
        figure = f"{a:.1f} {unit} against {b:.1f} {unit} ({a / b - 1:+.0%})"
        yield Row(f"{name}: {what}", figure, "at most +20%", a / b <= 1.2)
    alone = ours.run(FEW, flags=("--workers", 1))
    yield Row(
        f"{FEW:,} episodes by the clock, against `--workers 1`",
        f"{few.seconds:.1f} s on {few.cpu / few.seconds:.1f} cores against {alone.seconds:.1f} s",
    )


def disk(bench: Bench, ours: Dayjob) -> Iterator[Row]:
    task, out = bench.fresh_folder() / "counter", bench.fresh_folder()
    shutil.copytree(WORKLOAD / "counter", task)
    (task / "assets").mkdir()
    for number in range(ASSET_FILES):
        (task / f"assets/{number}.bin").write_bytes(random.Random(number).randbytes(ASSET_BYTES))
    ours.run(ASSET_TRIALS, task=task, out=out)
    assets = ASSET_FILES * ASSET_BYTES
    used = sum(path.stat().st_blocks * 512 for path in out.rglob("*"))
    yield Row(
        f"Disk for {ASSET_TRIALS} trials with {assets / 1e6:.0f} MB of assets",
        f"{used / 1e6:.1f} MB: the assets and {(used - assets) / ASSET_TRIALS / 1e3:.0f} kB each",
        "one copy",
        assets <= used < 1.5 * assets,
    )


def _share(measure: str, figures: str, factor: float, target: int) -> Row:
    return Row(measure, f"{figures}: 1/{factor:.1f}", f"at most 1/{target}", factor >= target)


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{int(seconds < 0.1)}f} ms"


def _whole(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
