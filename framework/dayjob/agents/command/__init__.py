"""Agents that are other programs, and the MCP bridge that they work through."""

from importlib.util import find_spec

from dayjob.errors import MissingExtraError

NOT_ISOLATED = "Not isolated"
"""Begins the warning on each episode of an outside agent. Reports look for it."""
NEVER_CONNECTED = "The program never used its MCP server"
"""Begins another warning that reports look for."""


def require_mcp(purpose: str) -> None:
    """Call this before importing the bridge."""
    if find_spec("mcp") is None:
        raise MissingExtraError(purpose, "mcp")
