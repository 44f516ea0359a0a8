"""The command `dsh-restart-task`: `arguments` declares it, and each subcommand has a module or a folder."""
