"""The worker's end of the protocol, fuzzed in a real worker process."""

import json
import subprocess
import sys
from typing import Optional

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_restart_task.events import RequestError, Session
from dsh_restart_task.identity import PROTOCOL
from dsh_restart_task.protocol.wire import decode, encode
from tests.unit.samples import OUTAGE, limit

ERROR = encode(RequestError(session=Session(id="s"), route="r", failure=OUTAGE))
ENDING = {"turn": 1, "at": 0, "kind": "error", "failure": encode(limit(5))}
CALLS = {
    "requestError": {"error": {**ERROR, "tally": {"beganAt": 0, "retries": 5, "glitches": 1}}},
    "shortReply": {"reply": {"session": ERROR["session"], "isCut": True, "toolCalls": ["bash"]}},
    "idle": {"idle": {"session": ERROR["session"], "occasion": "ended", "ending": ENDING}},
    "explain": {"sessionId": "s", "ending": ENDING},
    "requestRecovered": {"sessionId": "s", "turn": 1, "failure": ERROR["failure"]},
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "method", "params", "cancel", "result", "error"]), inner)
    ),
    max_leaves=6,
)


def spoiled(value):
    """`value` with one part, however deep, replaced by anything."""
    if not isinstance(value, dict) or not value:
        return JSON
    return st.sampled_from(list(value)).flatmap(lambda key: spoiled(value[key]).map(lambda new: {**value, key: new}))


class Worker:
    def __init__(self, home):
        command = [sys.executable, "-m", "dsh_restart_task.worker"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert self.call("hello", {"protocol": PROTOCOL, "home": str(home), "config": {}})["result"]

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def call(self, method, params):
        self.write(json.dumps({"id": 424242, "method": method, "params": params}).encode())
        replies = (json.loads(line, parse_constant=pytest.fail) for line in self.process.stdout)
        return next(reply for reply in replies if reply["id"] == 424242)

    def still_decides(self):
        return self.call("requestError", {"error": ERROR})["result"]["decision"]["action"] == "retry"


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    worker = Worker(tmp_path_factory.mktemp("home"))
    with worker.process:
        yield worker
    assert worker.process.returncode == 0


@settings(max_examples=300)
@given(line=st.binary() | JSON.map(lambda value: json.dumps(value).encode()) | st.just(b"[" * 100_000))
def test_no_line_stops_the_worker(worker, line):
    worker.write(line)
    assert worker.still_decides()


@settings(max_examples=400)
@given(call=st.sampled_from(list(CALLS)).flatmap(lambda name: st.tuples(st.just(name), spoiled(CALLS[name]))))
def test_a_spoiled_call_gets_an_answer_or_an_error_and_never_a_wrong_wait(worker, call):
    reply = worker.call(*call)
    assert reply.keys() & {"result", "error"}
    if ticket := (reply.get("result") or {}).get("ticket"):
        assert 0 <= ticket["pause"]["delayS"] <= 6 * 3600 + 1
    assert worker.still_decides()


def test_a_megabyte_fits_on_a_line(worker):
    failure = {**ERROR["failure"], "message": "x" * (1 << 20)}
    assert worker.call("requestError", {"error": {**ERROR, "failure": failure}})["result"]


def test_a_cancelled_wait_is_gone(worker):
    ticket = worker.call("requestError", {"error": {**ERROR, "failure": encode(limit(600))}})["result"]["ticket"]
    worker.write(json.dumps({"id": 1, "method": "wait", "params": {"ticket": ticket}}).encode())
    state = worker.call("state", {})["result"]
    assert [wait["sessionId"] for wait in state["waits"]] == ["s"]
    worker.write(b'{"cancel": 1}')
    assert worker.call("state", {"after": state["revision"]})["result"]["waits"] == []


def test_an_optional_parameter_decodes_as_python_3_10_reports_it():
    assert decode(Optional[str], "text") == "text"  # noqa: UP045


def test_facts_survive_the_wire():
    assert encode(decode(RequestError, json.loads(json.dumps(ERROR)))) == ERROR
