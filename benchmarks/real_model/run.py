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
SYSTEM_PROMPT = SMALL_PROMPT[-1]["config"]["personaPrefix"]


@dataclass(frozen=True)
class Result:
    kind: str
    prompt: str
    uncut: str
    answer: str
    exit_code: int
    #: What the model wrote for each request.
    pieces: list[str]
    flaws: list[str]


def measure(scratch: Path) -> Iterator[Row]:
    """Leaves every answer and its pieces in `results.json`, to be read."""
    results: list[Result] = []
    with server.serve(scratch / "llama.log") as url:
        for kind in PROMPTS:
            for prompt, uncut, tokens in islice(_uncut_answers(url, kind), PROMPTS_OF_A_KIND):
                home = Home(scratch / str(len(results)), url, patch=_patch(url, int(tokens * LIMIT_SHARE)))
                run = home.headless(prompt, timeout_s=1800)
                answer = run.stdout.strip()
                pieces = [_streamed_text(reply) for reply in home.transcript().data("assistant/message")]
                results.append(Result(kind, prompt, uncut, answer, run.returncode, pieces, flaws(answer, uncut)))
                (scratch / "results.json").write_text(json.dumps(list(map(asdict, results)), indent=1), "utf-8")
                print(f"{prompt} Exit {run.returncode}. {', '.join(results[-1].flaws)}", file=sys.stderr)
    for kind in PROMPTS:
        yield _row(kind, [result for result in results if result.kind == kind])
    yield _row("all", results)


def _uncut_answers(url: str, kind: str) -> Iterator[tuple[str, str, int]]:
    for prompt in PROMPTS[kind]:
        messages = [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": prompt}]
        reply = server.complete(url, messages, TOKENS.stop)
        if (tokens := reply["usage"]["completion_tokens"]) in TOKENS:
            yield prompt, reply["choices"][0]["message"]["content"].strip(), tokens


def _patch(url: str, max_tokens: int) -> list[Event]:
    # pi-ai lowers the limit to what it reckons is left of the window, so that is declared to be large.
    model = {"id": "smol", "contextWindow": 8 * server.CONTEXT_TOKENS, "maxTokens": max_tokens}
    local = {"api": "openai-completions", "baseURL": f"{url}/v1", "apiKeyEnv": "DEEPSEEK_API_KEY", "models": [model]}
    return [
        *SMALL_PROMPT,
        {"id": "llm-pi-ai", "config": {"providers": {"local": local}}},
        {"id": "agent-default-model", "config": {"provider": "local", "model": "smol"}},
    ]


def _streamed_text(reply: Event) -> str:
    return "".join(text for record in reply["stream"] if record["type"] == "text-chunks" for text in record["texts"])


def _row(name: str, results: list[Result]) -> Row:
    passed = [result for result in results if result.exit_code == 0]
    return {
        "": name,
        "prompts": len(results),
        "read as one answer": sum(not result.flaws for result in passed),
        "same words as uncut": sum(result.answer.split() == result.uncut.split() for result in passed),
        "broken, with exit 0": sum(bool(result.flaws) for result in passed),
        "requests": sum(len(result.pieces) for result in results),
    }
