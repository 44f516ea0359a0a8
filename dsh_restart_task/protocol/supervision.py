"""What `dsh-restart-task run` and `resume` tell the bridge of the DSH that they start."""

#: Holds JSON: `settings` that outrank the profile's, and the ids of the session's interrupted `subagents`.
#: A patch overlay would not do, since its `config` replaces the user's whole.
SUPERVISION_VARIABLE = "DSH_RESTART_TASK_SUPERVISION"
