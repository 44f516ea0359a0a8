"""`python -m dsh_restart_task`, for where the command is not on PATH."""

import sys

from dsh_restart_task.cli.main import main

sys.exit(main())
