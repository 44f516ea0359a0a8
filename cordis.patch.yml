# Rendered by `python -m dsh_restart_task.assets`. Do not edit.
- insert:
    - id: restart-task
      name: dsh-restart-task
