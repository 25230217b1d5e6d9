"""The formats of a report, and its figures."""

from typing import NamedTuple

# Each names a module of this package with `render(findings, detail) -> str`.
FORMATS = {
    "terminal": "text_format",
    "json": "json_format",
    "markdown": "markdown_format",
    "csv": "csv_format",
    "latex": "latex_format",
    "html": "html_format",
}
# What `-o FILE` means where no format is named.
BY_SUFFIX = {
    ".json": "json",
    ".md": "markdown",
    ".csv": "csv",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
}
# Each names a function of `pictures`.
FIGURES = ("errors", "cost", "curves", "ranks")


class Detail(NamedTuple):
    """What a report for people lists in full. JSON and CSV always do."""

    all_pairs: bool = False
    hard_rows: bool = False
