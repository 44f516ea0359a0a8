"""Regular expressions for text that mixes English and Chinese."""

import re


def any_of(*alternatives: str) -> re.Pattern[str]:
    # In ASCII mode a word boundary also lies between a Chinese character and a Latin word.
    return re.compile("|".join(alternatives), re.ASCII)
