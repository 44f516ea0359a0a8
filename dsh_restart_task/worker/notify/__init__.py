"""Tells a person who is away what has happened."""
