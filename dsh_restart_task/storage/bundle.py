"""Where the files that DSH loads are kept."""

import json
import shutil
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
#: A wheel carries the bundle inside the Python package; in a checkout the repository is the bundle.
ROOT = _PACKAGE / "_bundle" if (_PACKAGE / "_bundle").is_dir() else _PACKAGE.parent


def copy_to(target: Path) -> None:
    """Copy what `package.json` ships. A wheel's bundle has no Python tree, and needs none."""
    target.mkdir(parents=True)
    for name in ["package.json", *json.loads((ROOT / "package.json").read_bytes())["files"]]:
        source = ROOT / name
        if source.is_dir():
            shutil.copytree(source, target / name)
        elif source.is_file():
            shutil.copy(source, target / name)
