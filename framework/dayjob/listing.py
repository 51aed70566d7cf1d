"""A list of names, cut short for a message."""

from collections.abc import Collection
from itertools import islice


def first_few(names: Collection[str], most: int, separator: str = ", ") -> str:
    """At most so many names, and then how many more there are."""
    more = len(names) - most
    return separator.join(islice(names, most)) + (f" and {more:,} more" if more > 0 else "")
