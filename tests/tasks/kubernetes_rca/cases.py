"""Copy, change and play the built-in scenarios."""

import shutil

import yaml

from dayjob.task.source import builtin_folder
from tests.support.episodes import play

SUITE = builtin_folder() / "kubernetes_rca"
FOLDERS = sorted(SUITE.glob("[0-9]*"))


def folder(number):
    [found] = SUITE.glob(f"{number}-*")
    return found


def copy(number, suite, **answer):
    """A copy of a scenario and its base, with these keys of `answer.yml` replaced."""
    shutil.copytree(SUITE / "cluster", suite / "cluster")
    copied = shutil.copytree(folder(number), suite / folder(number).name)
    rewrite(copied / "answer.yml", **answer)
    return copied


def rewrite(file, **keys):
    """`None` removes a key."""
    merged = yaml.safe_load(file.read_text()) | keys
    file.write_text(yaml.safe_dump({key: v for key, v in merged.items() if v is not None}))


def answer_of(scenario):
    return yaml.safe_load((scenario / "answer.yml").read_text())


async def look_everywhere(agent):
    listing = [tool for tool in agent.tools if tool not in ("get_eks_pod_logs", "submit_diagnosis")]
    replies = [await agent.call(tool) for tool in listing]
    if "get_eks_pod_logs" in agent.tools:
        replies.append(await agent.call("get_eks_pod_logs", pod_name=replies[0]["pods"][0]["name"]))
    return replies


async def diagnose(
    scenario, root_cause, category=None, *, look=look_everywhere, judge=None, **fields
):
    """The result of looking and then submitting. The category is the right one unless given.

    `root_cause` may be a function of the briefing and the tools' replies.
    """

    async def stage0(agent):
        replies = await look(agent) if look else []
        await agent.call(
            "submit_diagnosis",
            root_cause=root_cause(agent.briefing, replies) if callable(root_cause) else root_cause,
            root_cause_category=category or answer_of(scenario)["root_cause_category"],
            **fields,
        )

    result = (await play(scenario, stage0, judge=judge)).result
    assert (result.stages[0].stop_reason, result.flags) == ("submitted", [])
    assert result.score == result.metrics["passed"]
    return result
