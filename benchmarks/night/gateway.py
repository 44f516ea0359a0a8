"""LiteLLM's proxy on loopback, as it comes, in front of the scripted providers."""

import json
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dsh_restart_task.drill.waiting import until

RELEASE = "1.108.22"
#: The proxy does not start without one.
KEY = f"sk-{secrets.token_hex(32)}"
ENVIRONMENT = Path.home() / ".cache" / "dsh-restart-task" / "litellm"


@contextmanager
def gateway(folder: Path, providers: Mapping[str, str]) -> Iterator[str]:
    """Yields its address. `providers` gives each model's own."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--allow-existing", ENVIRONMENT], check=True)
    subprocess.run([*uv, "pip", "install", "--python", ENVIRONMENT, f"litellm[proxy]=={RELEASE}"], check=True)
    models = [
        {"model_name": model, "litellm_params": {"model": f"openai/{model}", "api_base": url, "api_key": "drill-key"}}
        for model, url in providers.items()
    ]
    (folder / "litellm.yml").write_text(json.dumps({"model_list": models}))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        str(ENVIRONMENT / "bin" / "litellm"),
        "--config",
        "litellm.yml",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    # Otherwise it downloads a table of prices.
    env = {**os.environ, "LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MASTER_KEY": KEY, "NO_PROXY": "127.0.0.1"}
    with (
        (folder / "litellm.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log) as proxy,
    ):
        try:
            until(lambda: _is_listening(port) or proxy.poll() is not None, "the gateway", timeout_s=300)
            if proxy.returncode is not None:
                raise RuntimeError(f"LiteLLM did not start:\n{Path(log.name).read_text()}")
            yield f"http://127.0.0.1:{port}"
        finally:
            proxy.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
