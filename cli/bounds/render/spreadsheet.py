"""Text that a spreadsheet shows, and does not compute."""

import re

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")  # noqa: RUF001
_HARMLESS = re.compile(r"[-+]((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)?", re.ASCII)


def inert(cell: str) -> str:
    """With an apostrophe before what would start a formula. A sign or a number stays as it is."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
