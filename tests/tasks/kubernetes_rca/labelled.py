"""Judge the model-labelled diagnoses. Run it as a module to list each disagreement."""

import asyncio
from pathlib import Path

import yaml

from dayjob_services.kubernetes.diagnosis import Diagnosis
from tasks.kubernetes_rca.format.assessment import Assessment
from tasks.kubernetes_rca.format.scenario import read_scenario
from tests.support.episodes import play
from tests.tasks.kubernetes_rca.cases import folder, look_everywhere

FILES = sorted(Path(__file__).parent.glob("diagnoses_*.yml"))


async def judged(file):
    """For each diagnosis: whether it is labelled right, its root cause, and why it failed."""
    verdicts = []
    for number, groups in yaml.safe_load(file.read_text()).items():
        scenario = read_scenario(folder(number) / "scenario.yml")
        journal = (await play(folder(number), look_everywhere)).world.journal
        for label, entries in groups.items():
            for entry in entries:
                fields = {"root_cause": entry} if isinstance(entry, str) else entry
                category = fields.pop("category", scenario.answer.root_cause_category)
                claims = fields.get("validated_claims", ())
                fields["validated_claims"] = [
                    c if isinstance(c, str) else c["claim"] for c in claims
                ]
                diagnosis = Diagnosis(root_cause_category=category, **fields)
                reason = Assessment(scenario, diagnosis, journal).outcome()["failure_reason"]
                verdicts.append((label == "right", fields["root_cause"], reason))
    return verdicts


if __name__ == "__main__":
    for file in FILES:
        verdicts = asyncio.run(judged(file))
        missed = [each for each in verdicts if each[0] == bool(each[2])]
        print(f"{file.name}: {len(verdicts) - len(missed)} of {len(verdicts)} as labelled")
        for is_right, text, reason in missed:
            print(f"  false {'reject' if is_right else 'accept'}: {text} [{reason}]")
