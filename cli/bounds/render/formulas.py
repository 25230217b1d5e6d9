"""Text for a CSV cell, which a spreadsheet must show and never run."""

import re

# A sign alone, a run of signs, or a signed number: common labels, and they can call nothing.
_HARMLESS = re.compile(r"[+-]+|[+-]([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?%?")


def defused(text: str) -> str:
    """The text, behind an apostrophe if it would be taken for a formula."""
    starts_one = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if starts_one and not _HARMLESS.fullmatch(text) else text
