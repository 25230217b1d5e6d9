"""The formats of a report."""

# Each names a module of this package with `render(findings, all_pairs) -> str`.
FORMATS = {
    "terminal": "text_format",
    "json": "json_format",
    "markdown": "markdown_format",
    "csv": "csv_format",
    "latex": "latex_format",
    "html": "html_format",
}
# What `-o FILE` means where no format is named.
BY_SUFFIX = {".json": "json", ".md": "markdown", ".csv": "csv", ".tex": "latex", ".html": "html"}
