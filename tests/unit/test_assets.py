"""The rendered files, and the names that must agree across them."""

import gzip
import json
import re

import pytest
import yaml

from dsh_restart_task import identity
from dsh_restart_task.assets import page_words as words
from dsh_restart_task.assets.render import render
from dsh_restart_task.settings import GROUPS, TABLE
from dsh_restart_task.storage import bundle
from dsh_restart_task.text import Text

MAX_GZIPPED_BYTES = 35_000
RENDERED = render()


def read(path):
    return (bundle.ROOT / path).read_text("utf-8")


def constants_in(path):
    return {name: json.loads(value) for name, value in re.findall(r"const ([A-Z_]+) = ([\[{]?\".*|\[{.*);", read(path))}


@pytest.mark.parametrize("path", RENDERED)
def test_a_rendered_file_is_not_stale(path):
    assert read(path) == RENDERED[path], "run `python -m dsh_restart_task.assets`"


def test_the_bundle_is_small():
    assert len(gzip.compress(read("lib/client.js").encode())) < MAX_GZIPPED_BYTES


def test_the_entry_id_the_producer_kind_and_the_bundle_key_agree_everywhere():
    ((entry,),) = (row["insert"] for row in yaml.safe_load(read("cordis.patch.yml")))
    package = json.loads(read("package.json"))["name"]
    module_id = re.search(r'__ModuleLoader__\.load\(\{ id: "([^"]+)"', read("lib/client.js"))[1]
    halves = [vars(identity), constants_in("lib/contract.js"), constants_in("lib/page.js")]

    assert {entry["id"], *(half["ENTRY_ID"] for half in halves)} == {"restart-task"}
    names = [half[name] for half in halves for name in ("PACKAGE", "BUNDLE_KEY", "PRODUCER_KIND")]
    assert {entry["name"], package, module_id, *names} == {"dsh-restart-task"}


def test_every_setting_is_served_by_dsh_and_in_a_group_of_the_card():
    bridge, page = constants_in("lib/contract.js"), constants_in("lib/page.js")
    defaults = [[(field["name"], field["default"]) for field in half["FIELDS"]] for half in (bridge, page)]
    assert defaults[0] == defaults[1]
    assert [field["name"] for field in page["FIELDS"] if field["group"] in page["GROUPS"]] == list(TABLE)
    assert list(page["GROUPS"]) == list(GROUPS)


def test_what_the_manifest_exports_is_shipped_and_the_screenshots_exist():
    manifest = json.loads(read("package.json"))
    for pattern in manifest["exports"].values():
        assert list(bundle.ROOT.glob(pattern)), pattern
        assert pattern.split("/")[1] in [*manifest["files"], "package.json"]
    screenshots = json.loads(read("screenshots.json"))
    assert 1 <= len(screenshots) <= 8
    assert [path for path in screenshots if not (bundle.ROOT / path).is_file()] == []


def test_both_languages_of_a_sentence_have_the_same_blanks():
    tables = [table for name, table in vars(words).items() if name.isupper()]
    sentences: list[Text] = [text for table in tables for text in table.values()]
    blanks = re.compile(r"\{\w+\}").findall
    assert [text for text in sentences if set(blanks(text.en)) != set(blanks(text.zh))] == []
