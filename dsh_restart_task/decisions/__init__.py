"""What the policy answers. Each decision carries a reason that a person can read."""

from dsh_restart_task.decisions.idle import *  # noqa: F403
from dsh_restart_task.decisions.replies import *  # noqa: F403
from dsh_restart_task.decisions.requests import *  # noqa: F403
from dsh_restart_task.decisions.rescue import *  # noqa: F403
