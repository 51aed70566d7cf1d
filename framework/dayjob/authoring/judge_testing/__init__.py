"""Measures a judge on texts whose meaning is known."""
