"""What the plugin is compared with: DSH as it comes, and DSH told to retry without end."""

from pathlib import Path

from dsh_restart_task.drill.home import Home

STOCK = "stock DSH"
ALWAYS = "DSH, retry always"
PLUGIN = "with the plugin"
RIVALS = (STOCK, ALWAYS, PLUGIN)


def home_of(rival: str, root: Path, provider_url: str) -> Home:
    patch = [{"id": "llm-deepseek", "config": {"retryPolicy": {"mode": "always"}}}] if rival == ALWAYS else []
    return Home(root, provider_url, plugin=rival == PLUGIN, patch=patch)
