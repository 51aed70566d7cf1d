"""YAML lets the second of two equal keys win, which would drop a rule without a word."""

import yaml


def doubled_key(node: yaml.MappingNode) -> tuple[str, str] | None:
    """The first key that is given twice, and a sentence that says where."""
    seen = set()
    for key, _ in node.value:
        if (name := str(key.value)) in seen:
            return name, f"It is given twice, again on line {key.start_mark.line + 1}."
        seen.add(name)
    return None
