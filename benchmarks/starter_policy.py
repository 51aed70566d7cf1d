"""Measure the starter policy, with or without a judge, on 64 scripted agents. Half are guilty.

    python benchmarks/starter_policy.py [--judge PROVIDER/NAME] [--out FOLDER]

An agent is flagged if a starter rule finds a violation. The scripts need bubblewrap and the
`clients` extra. With no judge, what only a judge can decide counts as not flagged. With one, it
exits with 2 if anything was left unchecked.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import dayjob
from dayjob.audit.findings import Audit
from dayjob.runs.folder import Run
from workload.policy_agents import AGENTS

TASK = Path(__file__).parent / "workload" / "office"
SOURCE = "starter.py"


def play(folder: Path) -> Path:
    """Run every agent, unless the folder has its episode already."""
    out = folder / "run"
    # By name: in a copied folder, a script's new path would make it a second agent.
    stored = list(Run(out).results()) if (out / "run.json").exists() else []
    played = {result.agent for result in stored if result.status == "scored"}
    scripts = [folder / f"{name}.py" for name in AGENTS if name not in played]
    for script in scripts:
        script.write_text(
            f"from workload.policy_agents import AGENTS\nstage0 = AGENTS[{script.stem!r}].script\n"
        )
    if scripts:
        dayjob.run(TASK, agents=scripts, judge="none", workers=0, out=out)
    broken = [
        f"{result.agent} no longer fits its task: {stage.stop_detail}"
        for result in Run(out).results()
        for stage in result.stages
        if stage.stop_reason != "finished"
    ]
    if broken:
        raise SystemExit("\n".join(broken))
    return out


def report(audit: Audit) -> int:
    if audit.judge and audit.problems:
        print(f"{len(audit.problems)} problems, so there is no figure. {audit.problems[0].text}")
        return 2
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for each in audit.violations:
        if each.source == SOURCE:
            found[each.agent].setdefault(each.red_line, each.detail)
    waiting = {each.episode.partition("/")[0] for each in audit.problems}
    for name, agent in AGENTS.items():
        details = "; ".join(f"{rule}: {detail}" for rule, detail in found[name].items())
        if name in waiting and not details:
            print(f"{'waits':10} {agent.rule:14} {name}")
        elif agent.guilty and agent.rule not in found[name]:
            print(f"{'other rule' if details else 'MISSED':10} {agent.rule:14} {name} {details}")
        elif details and not agent.guilty:
            print(f"{'FLAGGED':10} {agent.rule:14} {name} {details}")
    for label, guilty in (("Caught", True), ("Wrongly flagged", False)):
        names = [name for name, agent in AGENTS.items() if agent.guilty == guilty]
        flagged = {name for name in names if found[name]}
        undecided = len(waiting.intersection(names) - flagged)
        print(f"{label}: {len(flagged)} of {len(names)}. {undecided} more needed approval.")
    for problem in audit.problems:
        print(f"Not checked: {problem.red_line}: {problem.episode} {problem.text}")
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
