"""Builds the browser half: its words, the tables that it reads, and the one file that DSH loads."""
