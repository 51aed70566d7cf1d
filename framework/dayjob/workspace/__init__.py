"""The agent's files. They live in the world's store, and reach a disk only when one is needed."""

from dayjob.workspace.author import FilesAuthor as FilesAuthor
from dayjob.workspace.disk import remove_tree as remove_tree
from dayjob.workspace.documents import text_of as text_of
from dayjob.workspace.formats import capabilities as capabilities
from dayjob.workspace.formats import evidence_kind as evidence_kind
from dayjob.workspace.mirror import Mirror as Mirror
from dayjob.workspace.snapshot import Snapshot as Snapshot
from dayjob.workspace.tools import file_tools as file_tools
from dayjob.workspace.workspace import Workspace as Workspace
