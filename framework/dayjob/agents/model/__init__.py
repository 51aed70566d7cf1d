"""The agent that a language model drives, and the providers it can reach."""

from dayjob.agents.model.agent import ModelAgent
from dayjob.llm.connections import close_connections
from dayjob.llm.interface import (
    ContextOverflowError,
    Model,
    Reply,
    Request,
    TransientError,
)
from dayjob.llm.prices import has_price
from dayjob.llm.providers import default_model, provider_of
from dayjob.llm.validation import validate

__all__ = [
    "ContextOverflowError",
    "Model",
    "ModelAgent",
    "Reply",
    "Request",
    "TransientError",
    "close_connections",
    "default_model",
    "has_price",
    "provider_of",
    "validate",
]
