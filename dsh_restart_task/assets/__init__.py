"""Renders the files that DSH and its page load from the Python tables."""
