"""The names by which DSH, the page and other programs know this plugin."""

VERSION = "2.1.0"

#: The profile entry, by which DSH addresses the settings.
ENTRY_ID = "restart-task"
PACKAGE = "dsh-restart-task"
#: The key of the settings card's slot on the plugin page.
BUNDLE_KEY = PACKAGE
#: `source.kind` of every message that the plugin sends.
PRODUCER_KIND = PACKAGE
COMMAND = "continue-task"
#: It is about turns. The name is the one under which it was released.
PROJECTION_KEY = "restartTaskRounds"
ROUTE = f"/api/{ENTRY_ID}"
PYTHON_VARIABLE = "DSH_RESTART_TASK_PYTHON"
#: The entry-point group through which other packages add hooks.
HOOK_NAMESPACE = "dsh_restart_task"
#: Raised whenever the bridge and the worker would misread each other.
PROTOCOL = 2
#: The file in the bundle in which `dsh-restart-task install` names its interpreter.
PIN_FILE = "pinned-python"
