"""The settings card on the plugin's page."""

import re

import pytest
from playwright.sync_api import expect

from dsh_restart_task.drill.replies import Refusal
from dsh_restart_task.drill.waiting import until
from dsh_restart_task.settings import GROUPS, TABLE
from dsh_restart_task.text import Text
from tests.e2e.checks import DONE, saved
from tests.page.scenes import NO_CREDIT_REASON, failed, in_both_languages

pytestmark = pytest.mark.xdist_group("page-card")

CUSTOMISED = Text("Customised", "已自定义")
RESET = Text("Reset: {label}", "恢复默认：{label}")
RESET_ALL = Text("Reset all", "全部恢复默认")
#: The switch that others need comes first.
ROWS = sorted(TABLE.values(), key=lambda row: row.name != "autoContinue")


@pytest.fixture
def card(tab):
    if not tab.card.is_visible():
        tab.show_card()
    expect(tab.card.locator(".rt-tag")).to_have_count(0)
    tab.unfold_card()
    return tab.card


def enter(field, text):
    field.get_by_role("textbox").fill(text)
    field.get_by_role("textbox").blur()


def change(field, row):
    """Give a setting another value, as a person would, and return that value."""
    match row.about.kind.type:
        case "switch":
            field.get_by_role("switch").click()
            return not row.default
        case "count":
            enter(field, "7")
            return 7
        case "duration":
            field.get_by_role("textbox").fill("7")
            field.get_by_role("combobox").select_option("second")
            return 7000
        case "choice":
            return field.get_by_role("combobox").select_option(index=1)[0]
        case "phrases":
            enter(field, " try later \n\n稍后")
            return ["try later", "稍后"]
    enter(field, "http://127.0.0.1:9/hook")
    return "http://127.0.0.1:9/hook"


def change_everything(tab):
    expected = {}
    for row in ROWS:
        expected[row.name] = change(tab.setting(row.name), row)
        expect(tab.setting(row.name).get_by_text(tab.say(CUSTOMISED))).to_be_visible()
    return expected


def test_every_field_can_be_changed_persists_and_resets_alone(tab, web, card):
    expected = change_everything(tab)
    assert saved(web) == expected
    tab.load().show_card().unfold_card()
    expect(card.get_by_text(CUSTOMISED.en, exact=True)).to_have_count(len(TABLE))

    for row in reversed(ROWS):
        tab.setting(row.name).get_by_label(RESET.format(label=row.about.label).en).click()
        expect(tab.setting(row.name).get_by_text(CUSTOMISED.en)).to_be_hidden()
        del expected[row.name]
        assert saved(web) == expected


@in_both_languages
def test_reset_all_clears_every_group_at_once(tab, web, card):
    expect(tab.button(RESET_ALL)).to_be_disabled()
    web.configure(retryForever=True, maxTurnContinues=1, delayMs=1, scanWindowMs=1, hideContinueRow=False, paused=True)
    expect(card.get_by_text(tab.say(CUSTOMISED), exact=True)).to_have_count(len(GROUPS))
    tab.button(RESET_ALL).click()
    expect(card.locator(".rt-footer")).to_contain_text(tab.say(Text("Saved.", "已保存。")))
    expect(card.locator(".rt-tag")).to_have_count(0)
    assert saved(web) == {}


@in_both_languages
def test_the_page_has_our_title_icon_and_words_and_leads_with_the_common_fields(tab, card):
    expect(tab.page.get_by_text(tab.say(Text("Finishes the work that", "自动把它做完"))).first).to_be_visible()
    icon = tab.page.locator("img[src^='data:image/svg']").first
    until(lambda: icon.evaluate("(image) => image.naturalWidth"), "the icon to load")
    assert 'id="ring"' in icon.evaluate("(image) => atob(image.src.split(',')[1])")

    for group in card.locator("summary").all():
        group.click()
    labels = [tab.say(row.about.label) for row in TABLE.values() if row.about.common]
    expect(card.locator("label:visible")).to_have_text(labels)


@pytest.mark.parametrize(
    ("language", "settings", "summary"),
    [
        ("zh", {}, "请求失败后最多重试 15 分钟，被截断的回复会续写完整，仍然失败的轮次会自动继续，重启后恢复"),
        ("en", {"outageWaitMs": 5_400_000}, "A failed request is retried for up to 1.5 hours, a cut reply is finished"),
        ("en", {"outageWaitMs": 0, "liveWatch": False}, "retry and 3 more, a cut reply is finished, a turn that"),
        ("en", {"retryForever": True, "keepAliveOnMaxTokens": False}, "until it succeeds, a cut reply stays cut"),
        ("en", {"maxRequestRetries": 0}, "A failed request is left to DSH"),
        ("en", {"liveWatch": False, "resumeOnBoot": False}, "waits for you, and nothing resumes after a restart."),
        ("en", {"paused": True}, "Recovery is paused"),
    ],
)
def test_the_summary_follows_the_settings(tab, web, card, settings, summary):
    web.configure(**settings)
    expect(card.locator(".rt-summary")).to_contain_text(summary)


@pytest.mark.parametrize(
    ("language", "name", "typed", "kept", "complaint"),
    [
        ("zh", "maxRequestRetries", "51", "3", "未保存：“每个请求的重试次数”必须是介于 0 和 50 之间的整数。"),
        ("en", "maxRequestRetries", "", "3", "must be a whole number from 0 to 50."),
        ("en", "delayMs", "90", "1.5", "must be from 0 seconds to 1 minute."),
        ("en", "notifyUrl", "example", "", "must be empty, or an http(s) address."),
    ],
)
def test_a_bad_value_is_refused_with_its_range_and_the_old_one_stays(tab, web, card, name, typed, kept, complaint):
    enter(tab.setting(name), typed)
    expect(tab.setting(name)).to_contain_text(complaint)
    expect(card.locator(".rt-footer").get_by_role("status")).to_contain_text(complaint)
    expect(tab.setting(name).get_by_role("textbox")).to_have_value(kept)
    assert saved(web) == {}


def test_the_endings_are_disabled_while_their_switch_is_off(tab, card):
    expect(card.locator("[role=switch]:disabled")).to_have_count(3)
    expect(tab.setting("onError").get_by_role("switch")).to_be_disabled()
    tab.setting("autoContinue").get_by_role("switch").click()
    expect(card.locator("[role=switch]:disabled")).to_have_count(0)


def test_the_card_works_by_keyboard_alone(tab, web, card):
    keys, header = tab.page.keyboard, card.locator(".rt-header")
    header.press("Enter")
    expect(tab.setting("paused")).to_be_hidden()
    keys.press("Space")
    expect(header).to_have_attribute("aria-expanded", "true")

    minutes = tab.setting("outageWaitMs").get_by_role("textbox")
    tab.tab_to(minutes)
    keys.type("9")
    keys.press("Escape")
    expect(minutes).to_have_value("15")
    keys.press("ControlOrMeta+a")
    keys.type("2")
    keys.press("Tab")
    keys.press("ArrowDown")
    until(lambda: saved(web) == {"outageWaitMs": 7_200_000}, "two hours to be saved")

    tab.tab_to(tab.setting("paused").get_by_role("switch"))
    keys.press("Space")
    expect(tab.setting("paused").get_by_text(CUSTOMISED.en)).to_be_visible()
    keys.press("Shift+Tab")
    keys.press("Enter")
    expect(tab.setting("paused").get_by_role("switch")).not_to_be_checked()
    expect(tab.setting("paused").get_by_role("switch")).to_be_focused()


def test_the_card_says_when_this_browser_blocks_notifications(tab, card):
    tab.page.evaluate("Object.defineProperty(Notification, 'permission', { value: 'denied', configurable: true }); 0")
    tab.setting("browserNotifications").get_by_role("switch").click()
    expect(tab.setting("browserNotifications")).to_contain_text("This browser blocks them.")


def test_recoveries_totals_and_health_appear_as_they_happen(tab, web, provider, card):
    expect(card).to_contain_text("Nothing has needed recovering yet.")
    expect(card.locator("[data-health]")).to_have_text(re.compile(r"Running on Python 3\.\d+"))
    for _ in range(5):
        web.start(provider.script(Refusal(503), DONE).cue).ended()
    failed(web, provider)

    records = card.get_by_role("listitem")
    expect(records.first).to_contain_text(f"Gave up{NO_CREDIT_REASON.en}")
    expect(card.get_by_role("definition")).to_have_text(["5", "0", "0", "0", "1"])
    expect(records).to_have_count(5)
    card.get_by_role("button", name="Show more").click()
    expect(records).to_have_count(6)
    tab.speak("zh")
    expect(records.first).to_contain_text(f"已放弃{NO_CREDIT_REASON.zh}")
