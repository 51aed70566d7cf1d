"""Faults that show in a task's source, without playing it."""

import ast

from dayjob.authoring.checking.findings import Place
from dayjob.authoring.checking.runner import Runner
from dayjob.authoring.checking.typos import lint_typos
from dayjob_services.core.registry import service_names

_WALL_CLOCKS = ("datetime.now", "datetime.utcnow", "datetime.today", "date.today", "time.time")


def lint_source(runner: Runner) -> None:
    """Report undeclared services, the machine's clock, typing mistakes and misuse of the judge."""
    _lint_services(runner)
    _lint_clocks(runner)
    lint_typos(runner)
    _lint_judge_calls(runner)


def _lint_services(runner: Runner) -> None:
    probed = {
        call.args[1].value
        for _, call in runner.sources.nodes(ast.Call)
        if ast.unparse(call.func) in ("hasattr", "getattr")
        if len(call.args) > 1 and isinstance(call.args[1], ast.Constant)
    }
    attributes = list(runner.sources.nodes(ast.Attribute))
    own = {node.attr for _, node in attributes if isinstance(node.ctx, ast.Store)}
    undeclared = set(service_names()) - {*runner.task.services, *probed, *own}
    for place, node in attributes:
        if node.attr in undeclared and ast.unparse(node.value) == "ctx":
            message = f"The task uses ctx.{node.attr}, which is not declared."
            runner.note("undeclared-service", message, place, subject=node.attr)


def _lint_clocks(runner: Runner) -> None:
    for place, call in runner.sources.nodes(ast.Call):
        if (name := ".".join(ast.unparse(call.func).split(".")[-2:])) in _WALL_CLOCKS:
            message = (
                f"{name}() reads this machine's clock, so results depend on the day of the run."
            )
            runner.note("wall-clock", message, place, subject=name)


def _lint_judge_calls(runner: Runner) -> None:
    def report(message: str, place: Place) -> None:
        runner.note("judge-misused", message, place, subject=place.label)

    alone = "fails with no judge, and " if runner.task.metadata.judge == "optional" else ""
    for place, statement in runner.sources.nodes(ast.Return):
        match statement.value:
            case ast.UnaryOp(ast.Not(), ast.Await(ast.Call() as call)) if _asks_judge(call):
                passes = "passes a text that the judge cannot read."
                report(f"`not await ctx.judge(...)` {alone}{passes}", place)
    for place, call in runner.sources.nodes(ast.Call):
        if _asks_judge(call) and call.args and (text := ast.unparse(call.args[0]))[-2:-1] == "?":
            report(f"The judge is given a question, {text}, and needs a statement.", place)


def _asks_judge(call: ast.Call) -> bool:
    return ast.unparse(call.func) == "ctx.judge"
