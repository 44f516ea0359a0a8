"""Proof that a home does not depend on the plugin."""

from dataclasses import replace
from functools import partial

from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.replies import Answer
from dsh_restart_task.drill.transcript import Transcript
from dsh_restart_task.drill.waiting import until
from dsh_restart_task.drill.web import Chat, Web

ANSWER = "Still here."


def assert_logs_outlive_plugin(home: Home, provider: Provider) -> None:
    """Stock DSH opens every session, and answers a new prompt in each that holds a message of the plugin's."""
    transcripts = {log.parent.name: Transcript.read(log) for log in home.logs()}
    with Web(replace(home, plugin=False, patch=[])) as web:
        script = provider.script(Answer(ANSWER))
        roots = [Chat(web, id) for id, log in transcripts.items() if log.lines[0].get("origin") != "subagent"]
        for chat in roots:
            chat.open()
        marked = [chat for chat in roots if transcripts[chat.id].ours]
        for chat in marked:
            chat.prompt(script.cue)
        for chat in marked:
            until(partial(_has_answered, chat), f"{chat.id} to answer")
        for session_id in transcripts:
            assert Chat(web, session_id).projections()["turnOutline"] is not None


def _has_answered(chat: Chat) -> bool:
    return ANSWER in chat.transcript().answers
