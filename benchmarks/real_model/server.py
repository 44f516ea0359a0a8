"""SmolLM2-360M on llama.cpp, on loopback. What it needs is downloaded once, into the user's cache."""

import os
import shutil
import socket
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dsh_restart_task.drill.waiting import until
from dsh_restart_task.identity import PACKAGE

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
MODEL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
CONTEXT_TOKENS = 4096
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", PACKAGE, "real-model")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def serve(log: Path) -> Iterator[str]:
    """Yields its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --parallel 1 --threads 1 --ctx-size {CONTEXT_TOKENS} --temp 0"
    command = ["nice", _llama_server(), "--model", str(_weights()), *options.split()]
    url = f"http://127.0.0.1:{port}"
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            until(lambda: server.poll() is not None or _is_up(url), "llama.cpp to start", timeout_s=300)
            if server.poll() is not None:
                raise RuntimeError(f"llama.cpp did not start:\n{log.read_text('utf-8')}")
            yield url
        finally:
            server.terminate()


def _is_up(url: str) -> bool:
    with suppress(OSError), DIRECT.open(f"{url}/health"):
        return True
    return False


def _llama_server() -> str:
    built = CACHE / "llama" / "bin" / "llama-server"
    if not built.exists():
        if found := shutil.which("llama-server"):
            return found
        if not shutil.which("micromamba"):
            raise SystemExit("This benchmark needs llama-server on PATH, or micromamba to install it with.")
        _run("micromamba", "create", "--yes", "--prefix", CACHE / "llama", "-c", "conda-forge", "llama.cpp=*=cpu*")
    return str(built)


def _weights() -> Path:
    weights, tools, download = CACHE / "model.gguf", CACHE / "tools", CACHE / "smol"
    if not weights.exists():
        _run(sys.executable, "-m", "venv", tools)
        _run(tools / "bin/pip", "install", "--quiet", "gguf", "numpy", "safetensors", "huggingface_hub")
        _run(tools / "bin/hf", "download", MODEL, *MODEL_FILES, "--local-dir", download)
        unfinished = weights.with_suffix(".part")
        _run(tools / "bin/python", Path(__file__).with_name("to_gguf.py"), download, unfinished)
        unfinished.rename(weights)
    return weights


def _run(*command: str | Path) -> None:
    # Standard output is for the figures.
    subprocess.run(command, check=True, stdout=sys.stderr)
