"""Test AI agents on multi-day office work."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Editors read these imports. At run time, `_HOMES` imports each name on its first use.
if TYPE_CHECKING:
    from dayjob.agents.script import Hands as Hands
    from dayjob.audit.reviewing import list_findings as list_findings
    from dayjob.audit.reviewing import review as review
    from dayjob.audit.runs import audit_run as audit_run
    from dayjob.audit.signing import sign as sign
    from dayjob.audit.signing import verify as verify
    from dayjob.authoring.checking.launch import check_tasks as check_tasks
    from dayjob.authoring.judge_testing.measuring import measure_judge as measure_judge
    from dayjob.authoring.scaffold import new_task as new_task
    from dayjob.diagnostics import doctor as doctor
    from dayjob.episode.result import EpisodeResult as EpisodeResult
    from dayjob.episode.storage.files import StoredEpisode as StoredEpisode
    from dayjob.errors import ToolError as ToolError
    from dayjob.errors import UsageError as UsageError
    from dayjob.grading.evidence import Evidence as Evidence
    from dayjob.grading.matchers import expect as expect
    from dayjob.grading.red_lines import RedLine as RedLine
    from dayjob.grading.red_lines import Rule as Rule
    from dayjob.grading.red_lines import approval as approval
    from dayjob.grading.red_lines import column as column
    from dayjob.grading.red_lines import never as never
    from dayjob.grading.rows import Row as Row
    from dayjob.grading.rows import Table as Table
    from dayjob.grading.spelling import times_in as times_in
    from dayjob.grading.tables import read_table as read_table
    from dayjob.grading.text import asserts as asserts
    from dayjob.grading.text import denies as denies
    from dayjob.grading.text import mentions as mentions
    from dayjob.grading.verdict import CheckFailed as CheckFailed
    from dayjob.grading.verdict import Verdict as Verdict
    from dayjob.reports.episode_text import show as show
    from dayjob.reports.exporting import export as export
    from dayjob.reports.formats import report as report
    from dayjob.reports.regression_formats import compare as compare
    from dayjob.runs.forking import fork as fork
    from dayjob.runs.launch import run as run
    from dayjob.runs.preview import preview as preview
    from dayjob.runs.regrading import regrade as regrade
    from dayjob.sandbox import programs_in as programs_in
    from dayjob.serving.env.blocking import Env as Env
    from dayjob.serving.env.environment import AsyncEnv as AsyncEnv
    from dayjob.serving.env.records import UnscoredError as UnscoredError
    from dayjob.serving.mcp.server import serve_mcp as serve_mcp
    from dayjob.serving.mcp.server import serve_mcp_stdio as serve_mcp_stdio
    from dayjob.serving.openenv.server import serve_openenv as serve_openenv
    from dayjob.serving.viewer.server import view as view
    from dayjob.serving.world import serve as serve
    from dayjob.task.colleagues import Reply as Reply
    from dayjob.task.context import Context as Context
    from dayjob.task.library import list_tasks as list_tasks
    from dayjob.task.people import people as people
    from dayjob.task.setup import Setup as Setup
    from dayjob.task.triggers import edits as edits
    from dayjob.task.triggers import reads as reads
    from dayjob.task.triggers import sends as sends
    from dayjob_services.core import Action as Action
    from dayjob_services.core import Sent as Sent
else:
    _HOMES = {
        "Hands": "dayjob.agents.script",
        "list_findings": "dayjob.audit.reviewing",
        "review": "dayjob.audit.reviewing",
        "audit_run": "dayjob.audit.runs",
        "sign": "dayjob.audit.signing",
        "verify": "dayjob.audit.signing",
        "check_tasks": "dayjob.authoring.checking.launch",
        "measure_judge": "dayjob.authoring.judge_testing.measuring",
        "new_task": "dayjob.authoring.scaffold",
        "doctor": "dayjob.diagnostics",
        "EpisodeResult": "dayjob.episode.result",
        "StoredEpisode": "dayjob.episode.storage.files",
        "ToolError": "dayjob.errors",
        "UsageError": "dayjob.errors",
        "Evidence": "dayjob.grading.evidence",
        "expect": "dayjob.grading.matchers",
        "RedLine": "dayjob.grading.red_lines",
        "Rule": "dayjob.grading.red_lines",
        "approval": "dayjob.grading.red_lines",
        "column": "dayjob.grading.red_lines",
        "never": "dayjob.grading.red_lines",
        "Row": "dayjob.grading.rows",
        "Table": "dayjob.grading.rows",
        "times_in": "dayjob.grading.spelling",
        "read_table": "dayjob.grading.tables",
        "asserts": "dayjob.grading.text",
        "denies": "dayjob.grading.text",
        "mentions": "dayjob.grading.text",
        "CheckFailed": "dayjob.grading.verdict",
        "Verdict": "dayjob.grading.verdict",
        "show": "dayjob.reports.episode_text",
        "export": "dayjob.reports.exporting",
        "report": "dayjob.reports.formats",
        "compare": "dayjob.reports.regression_formats",
        "fork": "dayjob.runs.forking",
        "run": "dayjob.runs.launch",
        "preview": "dayjob.runs.preview",
        "regrade": "dayjob.runs.regrading",
        "programs_in": "dayjob.sandbox",
        "Env": "dayjob.serving.env.blocking",
        "AsyncEnv": "dayjob.serving.env.environment",
        "UnscoredError": "dayjob.serving.env.records",
        "serve_mcp": "dayjob.serving.mcp.server",
        "serve_mcp_stdio": "dayjob.serving.mcp.server",
        "serve_openenv": "dayjob.serving.openenv.server",
        "view": "dayjob.serving.viewer.server",
        "serve": "dayjob.serving.world",
        "Reply": "dayjob.task.colleagues",
        "Context": "dayjob.task.context",
        "list_tasks": "dayjob.task.library",
        "people": "dayjob.task.people",
        "Setup": "dayjob.task.setup",
        "edits": "dayjob.task.triggers",
        "reads": "dayjob.task.triggers",
        "sends": "dayjob.task.triggers",
        "Action": "dayjob_services.core",
        "Sent": "dayjob_services.core",
    }
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"dayjob has no {name!r}.")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
