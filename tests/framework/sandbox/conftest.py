import os
from datetime import datetime
from pathlib import Path

import pytest

from dayjob.sandbox import Terminal
from dayjob.workspace import Workspace
from dayjob_services.core import World

STORY_TIME = datetime.fromisoformat("2026-03-18T09:30:00+08:00")


class Stage:
    """A world with a terminal, as an episode has them."""

    def __init__(self, isolation, services=lambda world: [], hidden=()):
        self.world = World()
        self.world.clock.move_to(STORY_TIME)
        self.workspace = Workspace(self.world)
        self.services = services(self.world)
        self.terminal = Terminal(self.workspace, self.services, isolation, hidden=hidden)

    async def shell(self, command, **arguments):
        [shell] = self.terminal.tools()
        return (await shell.call(self.world, {"command": command, **arguments})).value

    async def output(self, command):
        result = await self.shell(command)
        assert result["exit_code"] == 0, result["output"]
        return result["output"]

    def actions(self, name):
        return [action for action in self.world.journal if action.name == name]


@pytest.fixture
async def open_desk(request):
    desks = []

    def open_one(isolation="bubblewrap", **options):
        if isolation == "bubblewrap":
            request.getfixturevalue("bubblewrap")
        desks.append(Stage(isolation, **options))
        return desks[-1]

    yield open_one
    for desk in desks:
        await desk.terminal.close()


@pytest.fixture
def desk(open_desk):
    return open_desk()


@pytest.fixture
def sleeper():
    """A command that sleeps, and that the host can tell from every other process."""

    class Sleeper:
        seconds = f"900.{int.from_bytes(os.urandom(6))}"
        command = f"sleep {seconds}"

        def running(self):
            found = []
            for file in Path("/proc").glob("[0-9]*/cmdline"):
                try:
                    if file.read_bytes() == f"sleep\0{self.seconds}\0".encode():
                        found.append(int(file.parent.name))
                except OSError:
                    continue
            return found

    return Sleeper()
