"""What one sandbox may use. docs/sandbox.md lists the same figures."""

from typing import NamedTuple

DEFAULT_SECONDS = 120
MAX_TOOL_SECONDS = 600
DEFAULT_HOOK_SECONDS = 300
MAX_COMMAND_BYTES = 4 * 2**20
SHOWN_CHARACTERS = 30_000
FULL_DISK_BYTES = 2**20
"""With less than this free, the disk under the workspace is full."""
FAIR_ROOM_BYTES = 32 * 2**20
"""A command that fills the disk is at fault if it had this much room."""


class Limits(NamedTuple):
    """The limits that the supervisor holds. Sizes are in bytes, and threads count as processes."""

    output: int = 16 * 2**20
    processes: int = 256
    process_memory: int = 4 * 2**30
    memory: int = 4 * 2**30
    file_size: int = 256 * 2**20
    scratch: int = 512 * 2**20
    workspace: int = 2 * 2**30
    files: int = 200_000


LIMITS = Limits()
