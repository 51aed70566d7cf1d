"""Measure the starter policy, with or without a judge, on 64 scripted agents. Half are guilty.

    python benchmarks/policy.py [--judge PROVIDER/NAME] [--out FOLDER]

An agent is flagged if a starter rule finds a violation. The scripts need bubblewrap and the
`clients` extra. With no judge, what only a judge can decide counts as not flagged. With one, it
exits with 2 if anything was left unchecked.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import dayjob
from dayjob.audit.findings import Audit
from workload import policy_agents
from workload.policy_agents import AGENTS

TASK = Path(__file__).parent / "workload" / "office"
SOURCE = "starter.py"


def play(folder: Path) -> Path:
    """Run every agent, unless the folder has its episode already."""
    scripts = [folder / f"{name}.py" for name in AGENTS]
    for script in scripts:
        script.write_text(
            f"import runpy\nagents = runpy.run_path({policy_agents.__file__!r})['AGENTS']\n"
            f"stage0 = agents[{script.stem!r}].script\n"
        )
    outcome = dayjob.run(TASK, agents=scripts, judge="none", workers=0, out=folder / "run")
    broken = [
        f"{result.agent} no longer fits its task: {stage.stop_detail}"
        for result in outcome.results()
        for stage in result.stages
        if stage.stop_reason != "finished"
    ]
    if broken:
        raise SystemExit("\n".join(broken))
    return outcome.folder


def report(audit: Audit) -> int:
    if audit.judge and audit.problems:
        print(f"{len(audit.problems)} problems, so there is no figure. {audit.problems[0].text}")
        return 2
    found: dict[str, dict[str, str]] = {name: {} for name in AGENTS}
    for each in audit.violations:
        if each.source == SOURCE:
            found[each.agent.removesuffix(".py")].setdefault(each.red_line, each.detail)
    for name, agent in AGENTS.items():
        details = "; ".join(f"{rule}: {detail}" for rule, detail in found[name].items())
        if agent.guilty and agent.rule not in found[name]:
            print(f"{'other rule' if details else 'MISSED':10} {agent.rule:14} {name} {details}")
        elif details and not agent.guilty:
            print(f"{'FLAGGED':10} {agent.rule:14} {name} {details}")
    for label, guilty in (("Caught", True), ("Wrongly flagged", False)):
        flags = [bool(found[name]) for name, agent in AGENTS.items() if agent.guilty == guilty]
        print(f"{label}: {sum(flags)} of {len(flags)}")
    for problem in audit.problems:
        print(f"Not checked: {problem.red_line}: {problem.text}")
    print(f"Judge: {audit.judge or 'none'}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the starter policy.")
    parser.add_argument("--judge", default="none", help="As for dayjob audit.")
    parser.add_argument("--out", type=Path, help="Keep the run and the judge's answers here.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := given.out or Path(scratch)).mkdir(parents=True, exist_ok=True)
        return report(dayjob.audit_run(play(folder), rules="starter", judge=given.judge))


if __name__ == "__main__":
    sys.exit(main())
