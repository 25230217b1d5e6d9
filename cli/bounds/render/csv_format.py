"""The lists of the JSON report as one table, whose first column says which list a row is of."""

import csv
import io

import msgspec

from bounds.analysis.findings import Findings
from bounds.render.formats import Detail
from bounds.render.spreadsheet import inert
from bounds.render.wording import printable


def render(findings: Findings, detail: Detail) -> str:
    lists = findings.lists()
    # The estimates lead, so that the first screen of a spreadsheet has errors and intervals.
    lists = {name: lists[name] for name in ("estimates", *lists) if lists[name]}
    fields = dict.fromkeys(field for rows in lists.values() for field in rows[0].__struct_fields__)
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["list", *fields, "confidence"])
    for name, rows in lists.items():
        blank = dict.fromkeys(fields, "")
        for row in rows:
            cells = blank | {key: _cell(getattr(row, key)) for key in row.__struct_fields__}
            writer.writerow([name, *cells.values(), findings.options.confidence])
    return file.getvalue()


def _cell(value: object) -> str:
    """Text as it is, and all else as in JSON."""
    if isinstance(value, str):
        return inert(printable(value))
    text = msgspec.json.encode(value).decode()
    return "" if text == "null" else printable(text)
