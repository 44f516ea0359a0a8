"""The page while DSH restarts, and beside a second DSH."""

import re
import signal
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from dsh_restart_task.drill.replies import Refusal
from dsh_restart_task.drill.waiting import until
from dsh_restart_task.drill.web import Chat, Web
from tests.e2e.checks import DONE, requested, saved
from tests.page.scenes import ENDLESS, READY, THROTTLE_REASON, answered

pytestmark = pytest.mark.xdist_group("page-across-restarts")

PHRASES = ["try later", "busy", "稍后"]


def test_an_open_tab_comes_back_with_its_drafts_and_says_what_became_of_each_task(home, provider, open_tab):
    working = provider.script(READY, ENDLESS, DONE)
    with Web(home) as web:
        resumed = web.start(working.cue)
        resumed.ended()
        limited = answered(web, provider)
        tab = open_tab(web).load(resumed)
        resumed.prompt(working.cue)
        expect(tab.transcript.get_by_text(ENDLESS.text)).to_be_visible()
        limited.prompt(provider.script(Refusal(429, "Rate limit reached.", retry_after=7200)).cue)
        until(limited.wait, "the wait for the limit")
        until(lambda: len(resumed.transcript().prompts) == len(limited.transcript().prompts) == 2, "the logs")
        tab.draft.fill("Half a thought")
        tab.show_card().unfold_card()
        web.stop(signal.SIGKILL)

    phrases = tab.setting("retryPatterns")
    phrases.get_by_role("textbox").fill("\n".join(PHRASES))
    phrases.get_by_role("textbox").blur()
    expect(phrases.get_by_role("alert")).to_contain_text("Not saved")

    with Web(home, urlsplit(web.origin).port) as web:
        tab.page.wait_for_function("performance.getEntriesByType('navigation')[0].type === 'reload'")
        expect(tab.show(resumed).draft).to_have_text("Half a thought")
        expect(tab.transcript.get_by_text(DONE.text)).to_be_visible()
        expect(tab.transcript.get_by_text("DSH restarted here, and the task was resumed.")).to_be_visible()
        expect(tab.rows("turn-error")).to_have_count(1)
        expect(tab.rows("turn-error")).to_be_hidden()
        assert tab.accessibility_faults() == []

        expect(tab.show(limited).bar).to_contain_text(re.compile(f"Continuing at .*{THROTTLE_REASON.en}"))

        tab.show_card().unfold_card()
        phrases.get_by_role("button", name="Try again").click()
        until(lambda: saved(web) == {"retryPatterns": PHRASES}, "the phrases to be saved")


def test_an_old_break_is_marked_until_another_dsh_has_finished_the_task(home, provider, open_tab):
    home.settings = {"scanWindowMs": 1, "bootGraceMs": 1}
    script = provider.script(READY, ENDLESS, DONE)
    with Web(home) as web:
        healthy, chat = answered(web, provider), web.start(script.cue)
        chat.ended()
    with Web(home) as web:
        Chat(web, chat.id).prompt(script.cue)
        requested(script, 2)
        until(lambda: len(chat.transcript().prompts) == 2, "the prompt to be logged")
        web.stop(signal.SIGKILL)

    with Web(home) as watching, Web(home) as other:
        tab = open_tab(watching).load(healthy)
        mark = tab.sidebar_row(chat).locator(".rt-mark")
        expect(mark).to_be_visible()
        assert Chat(other, chat.id).act("continue")["ok"]
        assert chat.ended(3).endings[-1] == "completed"
        tab.page.evaluate("dispatchEvent(new Event('focus'))")
        expect(mark).to_be_hidden()
