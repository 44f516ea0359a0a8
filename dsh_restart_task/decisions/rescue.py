"""What to do about a task that is dying without an error."""
