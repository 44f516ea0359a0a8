"""What the bridge needs to know about spare models."""

from dsh_restart_task.text import Text

#: In the plugin's folder: a file for each session that is away from its own model.
STAND_INS_FOLDER = "stand-ins"
UNUSABLE_MODEL = Text(
    "Skipping the model {route}, which DSH cannot use ({detail}).", "已跳过模型 {route}，DSH 无法使用它（{detail}）。"
)
