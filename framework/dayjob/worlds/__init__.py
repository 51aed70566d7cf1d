"""Build a seeded office for a task: its people, its history, its messages and its documents.

A regrade runs a task's hooks again, so what these functions give for a seed must never change.
"""

from dayjob.worlds.company import Company, Employee
from dayjob.worlds.delivery import deliver
from dayjob.worlds.documents import pdf, scan, word, workbook
from dayjob.worlds.items import Change, Chat, Item, Mail, Meeting
from dayjob.worlds.noise import Topic, background, background_rows
from dayjob.worlds.plans import planned_once
from dayjob.worlds.strangers import Outsider, outsiders
from dayjob.worlds.wording import Drafts, say_amount, say_date, spin, voice
from dayjob.worlds.workdays import Workdays

__all__ = [
    "Change",
    "Chat",
    "Company",
    "Drafts",
    "Employee",
    "Item",
    "Mail",
    "Meeting",
    "Outsider",
    "Topic",
    "Workdays",
    "background",
    "background_rows",
    "deliver",
    "outsiders",
    "pdf",
    "planned_once",
    "say_amount",
    "say_date",
    "scan",
    "spin",
    "voice",
    "word",
    "workbook",
]
