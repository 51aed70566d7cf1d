"""The pytest plugin. Every pytest run loads it, so it imports the engine only when it is used."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from dayjob.authoring.pytest_episode import EpisodeUnderTest


@pytest.fixture
def dayjob_episode(
    request: pytest.FixtureRequest,
) -> Callable[..., AbstractAsyncContextManager["EpisodeUnderTest"]]:
    """`async with dayjob_episode(task=None, stage=0, seed=0) as episode` makes you the agent.

    `task` is by default the task.py beside or above the test. The reference solution works the
    stages before `stage`. `judge`, `parameters` and `sandbox` are as for `dayjob.run`.
    """
    from dayjob.authoring.pytest_episode import open_episode

    return partial(open_episode, request.path.parent)
