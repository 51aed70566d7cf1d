"""The agent that a language model drives."""

from dayjob.agents.model.agent import ModelAgent

__all__ = ["ModelAgent"]
