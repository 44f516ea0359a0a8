"""The plugin's settings. A hook gets them as `Settings`."""

from dsh_restart_task.settings.table import GROUPS, TABLE, Row, SettingError, Settings, parse_settings

__all__ = ["GROUPS", "TABLE", "Row", "SettingError", "Settings", "parse_settings"]
