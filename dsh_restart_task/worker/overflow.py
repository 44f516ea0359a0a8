"""Tells the bridge which failures call for a compaction."""

from dsh_restart_task.worker.services import Services


class Overflows:
    def __init__(self, services: Services) -> None:
        self._services = services


METHODS = ()
