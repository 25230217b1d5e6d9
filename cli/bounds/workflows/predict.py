"""`bounds predict`: labels for new rows."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bounds.data.table import mention
from bounds.errors import DataError
from bounds.families.exported import Exported
from bounds.render.spreadsheet import inert
from bounds.render.wording import counted
from bounds.stats.arrays import Floats


@dataclass(frozen=True)
class Labelled:
    """The CSV file, and what its reader should know."""

    text: str
    warnings: list[str]


def predict(exported: Exported, path: Path) -> Labelled:
    """Each row's number in the file, and its label."""
    x, row_numbers = exported.read(path)
    try:
        codes = exported.decide(x)
    except ValueError as error:
        reason = str(error).partition("\n")[0]
        raise DataError(f"{path.name} cannot be predicted: {reason}") from error
    labels = [inert(label) for label in exported.classes_.tolist()]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["row", "prediction"])
    writer.writerows(zip(row_numbers.tolist(), (labels[code] for code in codes), strict=True))
    warnings = _doubts(exported, x) + [
        f"The label {label} is written as {labels[code]}, so that no spreadsheet runs it."
        for code, label in enumerate(exported.classes_.tolist())
        if labels[code] != label and code in codes
    ]
    return Labelled(text.getvalue(), warnings)


def _doubts(exported: Exported, x: Floats) -> list[str]:
    """Cells from which the classifier can learn nothing."""
    found = []
    for column, cells in zip(exported.columns, x.T, strict=True):
        name = mention(column.name, start=True)
        if column.categories is not None and (unseen := np.sum(cells >= len(column.categories))):
            rows = counted(int(unseen), "row")
            found.append(f"{name} has a category that training did not have in {rows}.")
    numeric = exported.preprocessing.numeric
    if gaps := int(np.isnan(x[:, numeric]).any(axis=1).sum()):
        found.append(f"Missing numbers in {counted(gaps, 'row')} were filled as in training.")
    return found
