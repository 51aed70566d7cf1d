"""Agents that are other programs, and the MCP bridge that they work through."""

from importlib.util import find_spec

from dayjob.errors import MissingExtraError


def require_mcp(purpose: str) -> None:
    """Call this before importing the bridge."""
    if find_spec("mcp") is None:
        raise MissingExtraError(purpose, "mcp")
