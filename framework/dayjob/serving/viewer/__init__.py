"""`dayjob view`: the HTML report as a live page, with what only a server can offer."""
