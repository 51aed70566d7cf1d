"""Every operation of the Notion service, written once."""

from dayjob_services.notion.rules.comments import CommentRules
from dayjob_services.notion.rules.pages import PageRules
from dayjob_services.notion.rules.uploads import UploadRules
from dayjob_services.notion.rules.views import ViewRules


class NotionRules(PageRules, ViewRules, CommentRules, UploadRules):
    """What the three doors call."""
