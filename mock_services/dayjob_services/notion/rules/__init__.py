"""Every operation of the Notion service, written once."""

from dayjob_services.notion.rules.comments import CommentRules
from dayjob_services.notion.rules.databases import DatabaseRules
from dayjob_services.notion.rules.pages import PageRules


class NotionRules(PageRules, DatabaseRules, CommentRules):
    """What the three doors call."""
