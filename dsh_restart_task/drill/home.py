"""A throwaway DSH home, wired to the scripted provider."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from deepseek_harness import DeepSeekHarness, DeepSeekHarnessConfig
from deepseek_harness_runtime import bundled_runtime_path

from dsh_restart_task.drill.transcript import Transcript
from dsh_restart_task.identity import ENTRY_ID, PACKAGE, PYTHON_VARIABLE
from dsh_restart_task.storage import bundle
from dsh_restart_task.storage.home import LOG_NAME

#: DSH's default adapter, or its pi-ai adapter speaking one of three APIs.
Adapter = Literal["deepseek", "openai-completions", "openai-responses", "anthropic-messages"]
RELAY = "relay"
RELAY_MODELS = ("drill", "drill-spare")
APP_BUNDLES = {"web": "dsh-web-app", "headless": "dsh-headless", "sdk": "dsh-sdk-app"}


@dataclass
class Home:
    """The fields may change between launches; a profile takes `settings` when it is first used."""

    root: Path
    provider_url: str
    adapter: Adapter = "deepseek"
    #: Whether launches have the plugin. With `None` the profiles are left to `dsh plugin`.
    plugin: bool | None = True
    settings: Mapping[str, object] = field(default_factory=dict)
    #: Further rows for DSH's patch.
    patch: list[dict[str, Any]] = field(default_factory=list)
    #: Changes to the environment, where `None` unsets.
    env: dict[str, str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.path = self.root / "home"
        self.workspace = self.root / "workspace"
        self.path.mkdir(parents=True, exist_ok=True)
        self.workspace.mkdir(exist_ok=True)

    def environment(self) -> dict[str, str]:
        env = {
            **os.environ,
            "DSH_HOME": str(self.path),
            "DSH_AGENTS_HOME": str(self.root / "agents"),
            "DSH_TELEMETRY_DISABLED": "1",
            "DSH_PERMISSION_MODE": "danger-full-access",
            "DEEPSEEK_API_KEY": "drill-key",
            "DEEPSEEK_BASE_URL": self.provider_url,
            PYTHON_VARIABLE: sys.executable,
            **self.env,
        }
        return {name: value for name, value in env.items() if value is not None}

    def command(self, profile: str, *arguments: str) -> list[str]:
        """Prepare `profile`, and return the command line that launches it."""
        return [
            str(bundled_runtime_path()),
            "--profile",
            profile,
            "--patch",
            self._prepare(profile),
            *arguments,
        ]

    def dsh(self, *arguments: str, timeout_s: float = 180) -> subprocess.CompletedProcess[str]:
        return self._run([str(bundled_runtime_path()), *arguments], timeout_s)

    def headless(self, *arguments: str, timeout_s: float = 180) -> subprocess.CompletedProcess[str]:
        return self._run(self.command("headless", *arguments), timeout_s)

    def sdk(self) -> DeepSeekHarness:
        config = DeepSeekHarnessConfig(
            dsh_home=str(self.path), cwd=str(self.workspace), patches=(self._prepare("sdk"),), env=self.environment()
        )
        if self.adapter != "deepseek":
            config.provider, config.model = RELAY, RELAY_MODELS[0]
        return DeepSeekHarness(config)

    def logs(self, session_id: str = "*") -> list[Path]:
        return sorted(path for path in self.path.glob(f"sessions/*/{session_id}/*") if LOG_NAME.fullmatch(path.name))

    def transcript(self, session_id: str = "*") -> Transcript:
        """What has reached the disk so far. The id may be left out where the home has one session."""
        return Transcript.read(logs[0]) if (logs := self.logs(session_id)) else Transcript([])

    def _run(self, command: list[str], timeout_s: float) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.workspace,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout_s,
        )

    def _prepare(self, profile: str) -> str:
        """Write the profile and return the path of the overlay that points it at the provider."""
        if self.plugin is not None:
            self._write_profile(self.path / "profiles" / profile)
        rows = "".join(f"- {json.dumps(row)}\n" for row in [*self._adapter_rows(), *self.patch])
        if profile == "web":
            rows += Path(__file__).with_name("web-profile.patch.yml").read_text("utf-8")
        overlay = self.root / f"{profile}.patch.yml"
        overlay.write_text(rows or "[]", "utf-8")
        return str(overlay)

    def _write_profile(self, folder: Path) -> None:
        """Lay the profile out as `dsh plugin add` would, which spares the demo a pnpm."""
        installed = folder / "node_modules" / PACKAGE
        folder.mkdir(parents=True, exist_ok=True)
        if not self.plugin and installed.exists():
            shutil.rmtree(installed)
        elif self.plugin and not installed.exists():
            bundle.copy_to(installed)
        ours = [PACKAGE] if self.plugin else []
        bundles = ["@deepseek-ai/dsh-base", f"@deepseek-ai/{APP_BUNDLES[folder.name]}", *ours]
        manifest = {"private": True, "dependencies": dict.fromkeys(ours, "*")}
        _write_json(folder / "package.json", {**manifest, "dsh": {"profile": {"bundles": bundles}}})
        if self.plugin and self.settings and not (folder / "cordis.patch.yml").exists():
            _write_json(folder / "cordis.patch.yml", [{"id": ENTRY_ID, "config": self.settings}])

    def _adapter_rows(self) -> list[dict[str, Any]]:
        if self.adapter == "deepseek":
            return []
        return [
            relay_row(self.adapter, self.provider_url),
            {"id": "agent-default-model", "config": {"provider": RELAY, "model": RELAY_MODELS[0]}},
        ]


def relay_row(api: str, provider_url: str, **model_fields: object) -> dict[str, Any]:
    """A patch row that gives DSH the relay's models, beside those of its default adapter."""
    models = [{"id": model, **model_fields} for model in RELAY_MODELS]
    relay = {"api": api, "baseURL": provider_url, "apiKeyEnv": "DEEPSEEK_API_KEY", "models": models}
    return {"id": "llm-pi-ai", "config": {"providers": {RELAY: relay}}}


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2), "utf-8")
