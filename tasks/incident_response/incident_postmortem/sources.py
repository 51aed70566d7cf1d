"""Whether the agent opened the sources that a finding rests on, by any door."""

import re
from pathlib import PurePosixPath

from dayjob import Context, Verdict

from . import inputs, office

# The journal has a shell's commands, but not the files that they read. So a command counts if it
# could have reached the file: by its name, its folder, a wildcard or a search of the workspace.
_REACHES_ANY_INPUT = r"\binput\b|\*|\b(find|rg|walk|listdir|iterdir)\b|grep\b.* -+\w*[rR]"


def measurements(ctx: Context) -> Verdict:
    return _opened(_any_file(ctx, inputs.LOG, *inputs.CHARTS), "the log or a chart")


def cpu_load(ctx: Context) -> Verdict:
    seen = _any_in(ctx, "#alerts") or _any_file(ctx, "grafana_cpu.png", inputs.RECORDING)
    return _opened(seen, "#alerts or the CPU chart")


def calendars(ctx: Context) -> Verdict:
    seen = _any_in(ctx, "oncall_rotation") or _any_in(ctx, "team_leave")
    return _opened(seen, "oncall_rotation or team_leave")


def tracker(ctx: Context) -> Verdict:
    return _opened(_any_in(ctx, office.TRACKER), "the tracker")


def deploys(ctx: Context) -> Verdict:
    return _opened(_any_in(ctx, "#alerts", stage=1), "#alerts on Tuesday")


def advisory_and_deploys(ctx: Context) -> Verdict:
    return _opened(ctx.activity().saw(office.ADVISORY), "the vendor's mail") and deploys(ctx)


def runbook_and_notices(ctx: Context) -> Verdict:
    runbook = _any_file(ctx, "runbook_database_failover.pdf")
    notices = _any_file(ctx, "platform_change_notices.md", stage=1)
    return _opened(runbook, "the runbook") and _opened(notices, "the change notices")


def _opened(seen: bool, source: str) -> Verdict:
    return Verdict(seen, "" if seen else f"Alex did not open {source}, so this is a guess")


def _any_in(ctx: Context, container: str, stage: int | None = None) -> bool:
    shown = (seen for action in ctx.activity(stage) if action.ok for seen in action.seen)
    return any(seen.container == container and seen.labels for seen in shown)


def _any_file(ctx: Context, *names: str, stage: int | None = None) -> bool:
    actions = ctx.activity(stage)
    read = (label for action in actions for seen in action.seen for label in seen.labels)
    if any(PurePosixPath(label).name in names for label in read):
        return True
    # `dayjob serve` hands out a real folder, and learns only what is saved there.
    if any(
        (action.service, action.door, action.tool) == ("files", "shell", None) for action in actions
    ):
        return True
    reaching = "|".join([_REACHES_ANY_INPUT, *map(re.escape, names)])
    return bool(actions.calls("shell.run") and re.search(reaching, _shell_code(ctx)))


def _shell_code(ctx: Context) -> str:
    """Every command, and the scripts that the agent saved and then named in one."""
    activity = ctx.activity()
    commands = "\n".join(str(run.arguments.get("command")) for run in activity.calls("shell.run"))
    scripts = (
        ctx.blobs.get(change.after["digest"]).decode(errors="replace")
        for action in activity.calls("files.write") + activity.calls("files.edit")
        for change in action.changes
        if change.after and change.after.get("size") and PurePosixPath(change.key).stem in commands
    )
    return "\n".join([commands, *scripts])
