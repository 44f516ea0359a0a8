"""The worker: the process that DSH's bridge starts, and that does the I/O around the policy."""
