"""`python -m dsh_restart_task.assets`."""

from dsh_restart_task.assets.render import render
from dsh_restart_task.storage import bundle

for path, text in render().items():
    (bundle.ROOT / path).write_text(text, "utf-8", newline="\n")
