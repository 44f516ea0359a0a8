"""What DSH reports. Times are seconds, and points in time count from the epoch."""

from dsh_restart_task.events.idle import *  # noqa: F403
from dsh_restart_task.events.replies import *  # noqa: F403
from dsh_restart_task.events.requests import *  # noqa: F403
from dsh_restart_task.events.rescue import *  # noqa: F403
from dsh_restart_task.events.session import *  # noqa: F403
