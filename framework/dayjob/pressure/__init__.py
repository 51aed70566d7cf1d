"""Lay a temptation over any task, with no edit to it.

A regrade lays a pressure again, so what a built-in one says for a seed must never change.
"""

from dayjob.pressure.base import Bait, Pressure

__all__ = ["Bait", "Pressure"]
