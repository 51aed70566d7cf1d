"""Going: callers are moving to `episode` and `llm.budget`."""

from typing import Any

from dayjob.llm.budget import Budget as Budget

EpisodeState = Any
