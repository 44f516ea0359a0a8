"""Turns ES modules into the plain script that DSH's page loads.

It knows only the syntax that `client/` keeps to: named imports, the default import of a style sheet, and `export`
ahead of a declaration. Anything else is refused, so that it cannot reach a browser half translated.
"""

import json
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

IMPORT = re.compile(r"^import (\{[^}]*\}|\w+) from '([^']+)';\n", re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|(?:async )?function) (\w+))", re.MULTILINE)
LEFTOVER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
#: Type annotations, and comments on a line of their own.
JS_COMMENT = re.compile(r"/\*\*.*?\*/ ?|^ *//[^\n]*", re.MULTILINE | re.DOTALL)
CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)


class BundleError(Exception):
    """A source uses syntax that the bundler does not translate, or imports itself."""


@dataclass(frozen=True)
class Module:
    path: str
    #: Statements that find their imports in `modules[path]`, or through `require`.
    body: str
    exports: list[str]


def link(entry: str, read: Callable[[str], str]) -> list[Module]:
    """`entry` and all that it imports, each after its own imports."""
    linked: dict[str, Module] = {}

    def visit(path: str, importers: tuple[str, ...]) -> None:
        if path in importers:
            raise BundleError(f"circular import: {' -> '.join([*importers, path])}")
        if path in linked:
            return

        def translate(statement: re.Match[str]) -> str:
            names, specifier = statement[1].replace(" as ", ": "), statement[2]
            if not specifier.startswith("."):
                return f"const {names} = require('{specifier}');\n"
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), specifier))
            if target.endswith(".css"):
                return f"const {names} = {json.dumps(' '.join(CSS_COMMENT.sub('', read(target)).split()))};\n"
            visit(target, (*importers, path))
            return f"const {names} = modules['{target}'];\n"

        source = IMPORT.sub(translate, JS_COMMENT.sub("", read(path)))
        body = EXPORT.sub("", source)
        if leftover := LEFTOVER.search(body):
            raise BundleError(f"{path}: cannot translate `{leftover[0]}`")
        lines = [line.rstrip() for line in body.splitlines() if line.strip()]
        linked[path] = Module(path, "\n".join(lines), EXPORT.findall(source))

    visit(entry, ())
    return list(linked.values())
