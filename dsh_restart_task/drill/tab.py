"""DSH's page in Chromium, as the tests, the benchmarks and `scripts/screenshots` drive it. Needs a checkout."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, BrowserContext, FloatRect, Locator, expect, sync_playwright

from dsh_restart_task.drill.web import Chat, Web
from dsh_restart_task.identity import ROUTE
from dsh_restart_task.storage import bundle
from dsh_restart_task.text import Text

#: Generous, because only a failing test waits this long.
TIMEOUT_MS = 90_000
expect.set_options(timeout=TIMEOUT_MS)

#: The lightest first.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
#: An emulated GPU is slower than none.
FLAGS = ["--disable-gpu"]
MAX_TAB_STOPS = 40

CONTINUE = Text("Continue task", "继续任务")
PLUGINS = Text("Plugins", "插件")
TITLE = Text("Task recovery", "任务恢复")
OUR_ELEMENTS = ".rt-continue-slot, .rt-bar, .rt-card, .rt-command, .rt-resumed, .rt-mark"
#: On a machine with loopback only, Chromium says that it is offline and DSH believes it.
ALWAYS_ONLINE = "Object.defineProperty(navigator, 'onLine', { get: () => true })"


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, or else Playwright's own."""
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=found, args=FLAGS) as browser:
        yield browser


def new_context(browser: Browser, language: str = "en", **options: object) -> BrowserContext:
    locale = {"en": "en-US", "zh": "zh-CN"}[language]
    # DSH's spinners would keep a processor busy.
    defaults: dict[str, Any] = {
        "locale": locale,
        "viewport": {"width": 1280, "height": 800},
        "reduced_motion": "reduce",
    }
    context = browser.new_context(**{**defaults, **options})
    context.set_default_timeout(TIMEOUT_MS)
    context.add_init_script(ALWAYS_ONLINE)
    return context


class Tab:
    def __init__(self, context: BrowserContext, web: Web, language: str = "en") -> None:
        self.web = web
        self.language = language
        self.page = page = context.new_page()
        #: What the page logged as an error, or threw.
        self.errors: list[str] = []
        #: The actions that the page has asked of the plugin's route.
        self.asked: list[str] = []
        page.on("console", lambda message: self.errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda sent: self.asked.extend(sent.url.split(f"{ROUTE}/")[1:]))

        self.composer = page.locator("[data-composer-card]")
        self.draft = self.composer.get_by_role("textbox")
        self.send = self.composer.locator("button[class*=_primary]").last
        self.bar = page.locator(".rt-bar")
        self.card = page.locator(".rt-card")
        self.transcript = page.locator("[data-chat-flow]").first

    @property
    def control(self) -> Locator:
        return self.button(CONTINUE)

    def say(self, text: Text) -> str:
        return text.zh if self.language == "zh" else text.en

    def speak(self, language: str) -> None:
        """Change DSH's language, which needs no reload."""
        if language != self.language:
            self.language = language
            self.web.configure("locale", preference=language)
            expect(self.button(PLUGINS)).to_be_visible()

    def load(self, chat: Chat | None = None) -> "Tab":
        """Load the page afresh, in `chat` if one is given."""
        if chat:
            # The latest of these scripts has the last word.
            current = json.dumps(json.dumps({"sessionId": chat.id}))
            self.page.add_init_script(f"if (origin !== 'null') localStorage['dsh.sessions.current'] = {current}")
        self.page.goto(self.web.url)
        expect(self._first_row(chat) if chat else self.composer).to_be_attached()
        return self

    def show(self, chat: Chat) -> "Tab":
        """Go to a session by the sidebar, which is far quicker than loading."""
        self.sidebar_row(chat).click()
        expect(self._first_row(chat)).to_be_attached()
        return self

    def show_plugin(self) -> None:
        self.button(PLUGINS).click()
        self.page.get_by_text(self.say(TITLE), exact=True).click()

    def show_card(self) -> "Tab":
        self.show_plugin()
        expect(self.card).to_be_visible()
        return self

    def resize(self, width: int) -> None:
        self.page.set_viewport_size({"width": width, "height": 800})

    def unfold_card(self) -> None:
        for folded in self.card.locator("details").all():
            if folded.get_attribute("open") is None:
                folded.locator("summary").click()

    def button(self, name: Text) -> Locator:
        return self.page.get_by_role("button", name=self.say(name), exact=True)

    def conversation(self, chat: Chat) -> Locator:
        return self.page.locator(f'[data-conversation-session="{chat.id}"]')

    def sidebar_row(self, chat: Chat) -> Locator:
        return self.page.locator(f'[data-row-key="session:{chat.id}"]')

    def rows(self, kind: str) -> Locator:
        return self.transcript.locator(f'[data-chat-flow-kind="{kind}"]')

    def setting(self, name: str) -> Locator:
        return self.card.locator(f'[data-setting="{name}"]')

    def tab_to(self, target: Locator) -> None:
        """Press Tab until `target` has the focus."""
        for _ in range(MAX_TAB_STOPS):
            if target.evaluate("(element) => element === document.activeElement"):
                break
            self.page.keyboard.press("Tab")
        expect(target).to_be_focused()

    def settled_box(self, target: Locator) -> FloatRect | None:
        """Its box once the layout has stopped moving, which Playwright waits for ahead of a hover."""
        target.hover(trial=True)
        return target.bounding_box()

    def accessibility_faults(self) -> list[str]:
        """What axe finds wrong with the plugin's elements."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((bundle.ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8") + ";null")
        violations = self.page.evaluate("async (ours) => (await axe.run(ours)).violations", OUR_ELEMENTS)
        return [f"{node['html']}: {node['failureSummary']}" for rule in violations for node in rule["nodes"]]

    def _first_row(self, chat: Chat) -> Locator:
        """There once the session has opened. DSH logs an error if it is left sooner."""
        return self.conversation(chat).locator("[data-chat-flow-kind]").first
