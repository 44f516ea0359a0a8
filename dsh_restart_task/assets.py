"""Renders the files that are made from the Python tables: `python -m dsh_restart_task.assets`.

They are committed, because an install from git runs no build.
"""

from jinja2 import Environment, PackageLoader, StrictUndefined

from dsh_restart_task import bundle
from dsh_restart_task.contract import host_constants
from dsh_restart_task.page.bundler import link
from dsh_restart_task.page.tables import page_constants
from dsh_restart_task.settings import GROUPS, TABLE

#: Each output, and its template.
TEMPLATES = {
    "cordis.patch.yml": "cordis.patch.yml.j2",
    "lib/contract.js": "contract.js.j2",
    "docs/settings.md": "settings.md.j2",
}
PAGE_ENTRY = "client/index.js"


def render() -> dict[str, str]:
    """The text of each output, by its path in the repository."""
    jinja = Environment(
        loader=PackageLoader("dsh_restart_task"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    context = {"constants": host_constants(), "groups": GROUPS, "rows": TABLE.values()}
    outputs = {path: jinja.get_template(template).render(context) for path, template in TEMPLATES.items()}

    # The page's sources import their tables as a module, which lets the type checker see every name in them.
    outputs["lib/page.js"] = jinja.get_template("contract.js.j2").render(constants=page_constants())
    modules = link(PAGE_ENTRY, lambda path: outputs.get(path) or (bundle.ROOT / path).read_text("utf-8"))
    outputs["lib/client.js"] = jinja.get_template("client.js.j2").render(context, modules=modules)
    return outputs


if __name__ == "__main__":
    for path, text in render().items():
        (bundle.ROOT / path).write_text(text, "utf-8", newline="\n")
