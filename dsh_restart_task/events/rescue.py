"""A task that is dying without an error."""
