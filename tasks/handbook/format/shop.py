"""Shopify, as a look-up. Tasks only read it, and no check does."""

import json
from collections.abc import Callable
from typing import Literal

from .reader import Json


def lookup_tool(seed: Json) -> Callable[..., list[Json]]:
    """The agent's tool for this shop."""

    def shopify_search(
        kind: Literal["orders", "carts", "products", "policies"], query: str = ""
    ) -> list[Json]:
        """List the shop's records of one kind, or those that hold every word of query."""
        stored, words = seed.get(kind) or [], query.casefold().split()
        records = stored.values() if isinstance(stored, dict) else stored
        texts = ((each, json.dumps(each, ensure_ascii=False).casefold()) for each in records)
        return [each for each, text in texts if all(word in text for word in words)]

    return shopify_search
