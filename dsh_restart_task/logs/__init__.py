"""Reads what DSH has stored in a home. Nothing here writes, locks or repairs."""
