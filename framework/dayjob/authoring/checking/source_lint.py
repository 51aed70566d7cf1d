"""What can be said of a task's use of the judge with no judge at hand."""

import ast
from typing import TypeGuard

from dayjob.authoring.checking.findings import Place
from dayjob.authoring.checking.runner import Runner


def lint_judge_calls(runner: Runner) -> None:
    for file, node in runner.sources.nodes():
        if problem := _misuse(node, runner.task.metadata.judge == "optional"):
            place = Place(str(file), getattr(node, "lineno", 1))
            runner.note("judge-misused", problem, place, subject=f"{file.name}:{place.line}")


def _misuse(node: ast.AST, is_optional: bool) -> str | None:
    if isinstance(node, ast.Return) and isinstance(value := node.value, ast.UnaryOp):
        awaited = value.operand.value if isinstance(value.operand, ast.Await) else None
        if isinstance(value.op, ast.Not) and _is_judge_call(awaited):
            alone = "fails with no judge, and " * is_optional
            return f"`not await ctx.judge(...)` {alone}passes a text that the judge cannot read."
    if _is_judge_call(node) and node.args and ast.unparse(node.args[0])[-2:-1] == "?":
        return f"The judge is given a question, {ast.unparse(node.args[0])}, and needs a statement."
    return None


def _is_judge_call(node: ast.AST | None) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "ctx.judge"
