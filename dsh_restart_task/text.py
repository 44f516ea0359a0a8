"""Sentences in both of the plugin's languages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    en: str
    zh: str

    def format(self, **values: object) -> "Text":
        """Fill `{name}` fields. A value that is itself a `Text` contributes the matching language."""
        en = {name: value.en if isinstance(value, Text) else value for name, value in values.items()}
        zh = {name: value.zh if isinstance(value, Text) else value for name, value in values.items()}
        return Text(self.en.format(**en), self.zh.format(**zh))
