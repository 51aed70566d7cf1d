"""The public names for a model written in Python. `dayjob.Reply` is a colleague's, not this one."""

from dayjob.llm.interface import ContextOverflowError, Reply, Request, TransientError
from dayjob.llm.transcript import Message, ToolCall, Usage

__all__ = [
    "ContextOverflowError",
    "Message",
    "Reply",
    "Request",
    "ToolCall",
    "TransientError",
    "Usage",
]
