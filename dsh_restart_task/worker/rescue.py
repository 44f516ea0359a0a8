"""Asks the hooks about tasks that are dying without an error."""

from dsh_restart_task.worker.services import Services


class Rescues:
    def __init__(self, services: Services) -> None:
        self._services = services


METHODS = ()
