"""The job's prose and data tables, which are in texts/."""

from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import yaml


@dataclass(frozen=True)
class Draft:
    """It is `by` a colleague, or else by a supplier. With no `subject` it is a chat or speech."""

    text: str
    by: str = ""
    subject: str = ""


def _read(name: str) -> str:
    return (Path(__file__).parent / "texts" / name).read_text(encoding="utf-8")


def template(name: str, **values: object) -> str:
    return Template(_read(name)).substitute(values)


WORDS: dict[str, Any] = yaml.safe_load(_read("words.yaml"))
TRADES: dict[str, dict[str, Any]] = yaml.safe_load(_read("trades.yaml"))
CLAUSES: dict[str, dict[bool, str]] = yaml.safe_load(_read("clauses.yaml"))
DRAFTS = {
    kind: [Draft(each) if isinstance(each, str) else Draft(**each) for each in drafts]
    for name in ("talk", "colleagues", "controller", "suppliers")
    for kind, drafts in yaml.safe_load(_read(f"{name}.yaml")).items()
}
WORKBOOKS: dict[str, dict[str, list[str]]] = yaml.safe_load(_read("registers.yaml"))
WORKBOOK_OF = {tab: title for title, tabs in WORKBOOKS.items() for tab in tabs}
