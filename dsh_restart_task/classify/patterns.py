"""Regular expressions that cost nothing until a request fails."""

import re
from functools import cached_property


class Pattern:
    """Any of several regular expressions, compiled on first use so that the worker starts quickly."""

    def __init__(self, *alternatives: str) -> None:
        self._alternatives = alternatives

    @cached_property
    def regex(self) -> re.Pattern[str]:
        # In ASCII mode a word boundary also lies between a Chinese character and a Latin word.
        return re.compile("|".join(self._alternatives), re.ASCII)

    def found_in(self, text: str) -> bool:
        return self.regex.search(text) is not None


class Phrasing:
    """Ways to say one thing. An expression with Chinese in it must need Chinese, for other text is spared it."""

    def __init__(self, *alternatives: str) -> None:
        self._english = Pattern(*filter(str.isascii, alternatives))
        self._any = Pattern(*alternatives)

    def found_in(self, text: str) -> bool:
        return (self._english if text.isascii() else self._any).found_in(text)
