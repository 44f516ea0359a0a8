"""Regular expressions for text that mixes English and Chinese."""

import re

#: A few more words of the same clause.
GAP = r'[^.,;"]{0,40}?'
ZH_GAP = r'[^。,;"]{0,12}?'


def any_of(*alternatives: str) -> re.Pattern[str]:
    # In ASCII mode a word boundary also lies between a Chinese character and a Latin word.
    return re.compile("|".join(alternatives), re.ASCII)
