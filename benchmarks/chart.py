"""The one chart in the docs."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmarks.report import Row
from benchmarks.rivals import PLUGIN


def draw(night: list[Row]) -> str:
    panels = [
        _panel(f"Tasks finished, of {night[0]['of']} that meet trouble (more is better)", night, "finished"),
        _panel("Requests spent on tasks that cannot succeed (fewer is better)", night, "of those, hopeless"),
        _panel("Unfinished tasks that exit with 0 (fewer is better)", night, "exited 0 unfinished"),
        _panel("Characters of output wasted (fewer is better)", night, "wasted characters"),
    ]
    jinja = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return jinja.get_template("chart.svg.j2").render(panels=panels) + "\n"


def _panel(title: str, rows: list[Row], column: str) -> dict[str, object]:
    longest = max(float(row[column]) for row in rows) or 1
    bars = [
        {"label": row[""], "value": row[column], "share": float(row[column]) / longest, "is_ours": row[""] == PLUGIN}
        for row in rows
    ]
    return {"title": title, "bars": bars}
