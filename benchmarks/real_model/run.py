"""Each prompt goes through `dsh headless` with default settings, and an output limit that cuts its answer thrice."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

import yaml

from benchmarks.real_model import server
from benchmarks.real_model.judge import flaws
from benchmarks.real_model.prompts import PROMPTS
from benchmarks.report import Row
from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.transcript import Event

PROMPTS_OF_A_KIND = 4
#: Of the uncut answer. Beyond that, this model is mostly in a loop.
TOKENS = range(70, 300)
LIMIT_SHARE = 0.3
SMALL_PROMPT = yaml.safe_load(Path(__file__).with_name("small-prompt.patch.yml").read_text("utf-8"))
TIMEOUT_S = 1800


@dataclass(frozen=True)
class Piece:
    #: As the model wrote it.
    text: str
    is_cut: bool


@dataclass(frozen=True)
class Result:
    kind: str
    prompt: str
    uncut: str
    answer: str
    exit_code: int
    pieces: list[Piece]
    flaws: list[str]


def measure(scratch: Path) -> Iterator[Row]:
    """Leaves every answer and its pieces in `results.json`, to be read."""
    results: list[Result] = []
    with server.serve(scratch / "llama.log") as url:
        for kind, prompts in PROMPTS.items():
            tried = (_try(scratch / f"{kind}-{at}", url, kind, prompt) for at, prompt in enumerate(prompts))
            for result in islice(filter(None, tried), PROMPTS_OF_A_KIND):
                results.append(result)
                (scratch / "results.json").write_text(json.dumps(list(map(asdict, results)), indent=1), "utf-8")
                print(f"{result.prompt} Exit {result.exit_code}. {', '.join(result.flaws)}", file=sys.stderr)
    for kind in PROMPTS:
        yield _row(kind, [result for result in results if result.kind == kind])
    yield _row("all", results)


def _try(folder: Path, url: str, kind: str, prompt: str) -> Result | None:
    """Nothing if the answer on DSH alone is too short or too long."""
    alone = _home(folder / "uncut", url, TOKENS.stop, plugin=False)
    alone.headless(prompt, timeout_s=TIMEOUT_S)
    [reply] = alone.transcript().data("assistant/message")
    if _tokens(reply) not in TOKENS:
        return None
    limit = int(_tokens(reply) * LIMIT_SHARE)
    home = _home(folder / "cut", url, limit, plugin=True)
    run = home.headless(prompt, timeout_s=TIMEOUT_S)
    answer, uncut = run.stdout.strip(), _streamed_text(reply).strip()
    pieces = [Piece(_streamed_text(one), _tokens(one) >= limit) for one in home.transcript().data("assistant/message")]
    result = Result(kind, prompt, uncut, answer, run.returncode, pieces, flaws(answer, uncut))
    # Even at temperature 0 a second run may differ, and be too short to be cut twice.
    return result if pieces[0].is_cut and sum(piece.is_cut for piece in pieces) >= 2 else None


def _home(root: Path, url: str, max_tokens: int, *, plugin: bool) -> Home:
    home = Home(root, url, plugin=plugin, patch=_patch(url, max_tokens))
    # DSH tells the model its folder, so another folder would get other answers.
    home.workspace = server.CACHE / "workspace"
    home.workspace.mkdir(parents=True, exist_ok=True)
    return home


def _patch(url: str, max_tokens: int) -> list[Event]:
    # pi-ai lowers the limit to what it reckons is left of the window, so that is declared to be large.
    model = {"id": "smol", "contextWindow": 8 * server.CONTEXT_TOKENS, "maxTokens": max_tokens}
    local = {"api": "openai-completions", "baseURL": f"{url}/v1", "apiKeyEnv": "DEEPSEEK_API_KEY", "models": [model]}
    return [
        *SMALL_PROMPT,
        {"id": "llm-pi-ai", "config": {"providers": {"local": local}}},
        {"id": "agent-default-model", "config": {"provider": "local", "model": "smol"}},
    ]


def _tokens(reply: Event) -> int:
    return int(reply["usage"]["outputTokens"])


def _streamed_text(reply: Event) -> str:
    return "".join(text for record in reply["stream"] if record["type"] == "text-chunks" for text in record["texts"])


def _row(name: str, results: list[Result]) -> Row:
    passed = [result for result in results if result.exit_code == 0]
    return {
        "": name,
        "prompts": len(results),
        "cut at least twice": sum(sum(piece.is_cut for piece in result.pieces) >= 2 for result in results),
        "read as one answer": sum(not result.flaws for result in passed),
        "same words as uncut": sum(result.answer.split() == result.uncut.split() for result in passed),
        "broken, with exit 0": sum(bool(result.flaws) for result in passed),
        "requests": sum(len(result.pieces) for result in results),
    }
