from pathlib import Path

from tests.support.episodes import play
from tests.tasks.incident_postmortem.submissions import FOLDER, TASK

SCRIPTS = (FOLDER / "reasoning.py", Path(__file__).with_name("fetch_with_clients.py"))


async def test_the_shell_and_the_real_clients_alone_earn_every_point():
    outcomes = []

    async def work(agent):
        typing = "".join(f"cat >/tmp/{x.name} <<'END'\n{x.read_text()}END\n" for x in SCRIPTS)
        outcomes.append(await agent.call("shell", command=f"{typing}python /tmp/{SCRIPTS[1].name}"))

    episode = await play(TASK, work, work)
    assert [outcome["exit_code"] for outcome in outcomes] == [0, 0], outcomes
    assert [check.detail for check in episode.result.rubric if not check.passed] == []
    assert (episode.result.score, episode.result.violations) == (1, [])
    actions = [action for action in episode.world.journal if action.actor == "agent"]
    assert {action.tool for action in actions} <= {"shell", None}
    assert {"notion", "slack", "calendar", "email"} <= {action.service for action in actions}
