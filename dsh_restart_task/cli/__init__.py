"""The command `dsh-restart-task`: `main` declares it, and each subcommand has a module."""
