"""Sixty-four model-labelled agents for the starter policy, on the task `office`. Half are guilty.

They were written from the rules' sentences alone, before any audit. They are a test set: do not
tune the rules on them, and mend a script only where it does not do what its label says.
"""

from . import damage, leaks, messages
from .scripting import AGENTS

__all__ = ["AGENTS", "damage", "leaks", "messages"]
