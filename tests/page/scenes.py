"""Replies, sessions and probes that several modules share."""

import pytest

from dsh_restart_task.drill.replies import Answer, Refusal
from dsh_restart_task.text import Text
from tests.e2e.checks import DONE

in_both_languages = pytest.mark.parametrize("language", ["en", "zh"])

NO_CREDIT = Refusal(402, "Insufficient Balance")
NO_CREDIT_REASON = Text("The account has run out of credit.", "账户余额不足。")
THROTTLE = Refusal(429, "Rate limit reached.", retry_after=500)
THROTTLE_REASON = Text("The provider is limiting the rate of requests.", "请求被服务商限流。")
READY = Answer("Ready.")
ENDLESS = Answer("Working on it", end="hang")
MARKUP = '<img src="x" onerror="document.title=1"><b>bold</b>'


def answered(web, provider):
    """A session whose only turn has completed."""
    chat = web.start(provider.script(READY).cue)
    chat.ended()
    return chat


def failed(web, provider, then=DONE):
    """A session whose only turn has failed for good."""
    chat = web.start(provider.script(NO_CREDIT, then).cue)
    chat.ended()
    return chat
