"""Run whole episodes in tests."""

import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace

from dayjob.agents.base import AgentSpec
from dayjob.agents.script import ScriptAgent
from dayjob.episode.episode import Episode
from dayjob.episode.settings import Settings
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import BLOBS
from dayjob.task.library import resolve

USERS = {
    "me": {"email": "me@office.example"},
    "sam": {"email": "sam@office.example", "name": "Sam Okoro"},
    "kim": {"email": "kim@office.example"},
}


def write_task(folder, source, *, environments=(), files=None, **metadata):
    """Write `source` as a task. It gets a `METADATA` with three users unless it has its own."""
    folder = Path(folder)
    metadata = {
        "id": folder.name,
        "environments": ["filesystem", *environments],
        "env_config": {"email": {"users": USERS}},
    } | metadata
    source = f"METADATA = {metadata!r}\n{textwrap.dedent(source)}"
    for name, content in {"task.py": source, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        (folder / name).write_bytes(data)
    return folder


def spec_for(task, agent="external", *, out=None, seed=0, past=None, **settings):
    """`agent` is an `AgentSpec`, a kind, or a script's `Path`. Files go to `out/episode`."""
    if isinstance(agent, Path):
        agent = AgentSpec(kind="script", name=str(agent))
    return EpisodeSpec(
        task=str(resolve(task)[0]),
        agent=AgentSpec(kind=agent) if isinstance(agent, str) else agent,
        seed=seed,
        settings=Settings(**settings),
        folder=out and str(out / "episode"),
        blobs=out and str(out / BLOBS),
        past=past,
    )


def python_model(model, monkeypatch):
    """The spec of a `python/` model whose factory returns this object."""
    monkeypatch.setitem(sys.modules, "model_of_test", SimpleNamespace(make=lambda: model))
    return AgentSpec(kind="model", name="python/model_of_test:make")


async def play(task, *stages, agent=None, **options):
    """Run a task (a folder or built-in id), and return the finished `Episode`.

    `stages` are script functions, or `None` for a stage that does nothing. Otherwise give `agent`
    as for `spec_for`. See `.result`, `.world.journal` and `.messages`.
    """
    episode = Episode(spec_for(task, agent or "script", **options))
    script = ScriptAgent({number: each for number, each in enumerate(stages) if each})
    await episode.run(None if agent else script)
    return episode
