"""Each cell's committed summary, and from these the results that ship with the package."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from scipy import stats

from benchmarks.calibration.cache import slug
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.cells import HARD
from benchmarks.calibration.scoring import Sheet, Tally
from bounds.inference.study import FOLD_FITS, LEVELS, UNGROUPED, Performance, Range, key
from bounds.stats.holm import holm

FOLDER = Path(__file__).with_name("summaries")
ENOUGH = 100  # samples, for a failure rate to be quoted
FEWEST = 20  # rows or groups that are vouched for: too few cells have fewer
DEFAULT = "default"  # filed like a method: whichever the product chooses in each cell


@dataclass(frozen=True)
class Score:
    """One use of one method in one cell under one estimator."""

    cell: Cell
    sheet: Sheet
    use: str
    tally: Tally

    def failures(self, level: float = 0.95) -> int:
        return self.tally.by_level[LEVELS.index(level)]

    def failure_rate(self, level: float = 0.95) -> float:
        return self.failures(level) / max(self.sheet.kept, 1)


Filed = dict[str, list[Score]]


def read(cell: Cell) -> list[Sheet]:
    path = FOLDER / f"{slug(cell.name)}.json"
    return msgspec.json.decode(path.read_bytes(), type=list[Sheet]) if path.exists() else []


def add(cell: Cell, sheets: list[Sheet]) -> None:
    """One sheet a line, in place of any for the same estimator and rate."""
    every = {(each.estimator, each.rate): each for each in (*read(cell), *sheets)}
    lines = (msgspec.json.encode(sheet) for _, sheet in sorted(every.items()))
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{slug(cell.name)}.json").write_bytes(b"[\n" + b",\n".join(lines) + b"\n]\n")


def filed(sheets: Mapping[Cell, list[Sheet]]) -> Filed:
    """The scores under the keys by which the product looks up its results."""
    by_key = defaultdict(list)
    for cell, own in sheets.items():
        for sheet in own:
            for name, tally in sheet.tallies.items():
                use, method = name.split(" ", 1)
                default = sheet.defaults.get(use.removesuffix("_limit"), sheet.defaults["interval"])
                plain = method.removesuffix(FOLD_FITS)
                for alias in (method, method.replace(plain, DEFAULT))[: 1 + (plain == default)]:
                    place = key(sheet.scheme, sheet.aspect, use, alias)
                    by_key[place].append(Score(cell, sheet, use, tally))
    return dict(sorted(by_key.items()))


def short(scores: list[Score]) -> list[tuple[float, Cell]]:
    """The levels, and cells significantly short of them: one-sided binomial tests, Holm, 5%.

    A cell is judged by the worst of all that was tried in it, with no allowance for that choice.
    """
    found, samples = [], [each.sheet.kept for each in scores]
    for level in LEVELS:
        failures = np.array([each.failures(level) for each in scores])
        least: dict[Cell, float] = {}
        for each, p in zip(scores, stats.binom.sf(failures - 1, samples, 1 - level), strict=True):
            least[each.cell] = min(p, least.get(each.cell, 1))
        adjusted = zip(least, holm(np.array(list(least.values()))), strict=True)
        found += [(level, cell) for cell, p in adjusted if p <= 0.05]
    return found


def worst(scores: Iterable[Score], level: float = 0.95) -> Score:
    """The score that fails most often, of those with samples enough to tell."""
    return max(scores, key=lambda each: (each.sheet.kept >= ENOUGH, each.failure_rate(level)))


def worst_by_cell(scores: Iterable[Score]) -> dict[Cell, Score]:
    by_cell = defaultdict(list)
    for each in scores:
        by_cell[each.cell].append(each)
    return {cell: worst(own) for cell, own in by_cell.items()}


def result(scores: list[Score]) -> Performance:
    poorest, missed = worst(scores), tuple(sorted({level for level, _ in short(scores)}))
    return Performance(missed, round(poorest.failure_rate(), 3), poorest.cell.name)


def ranges(sheets: Iterable[Sheet]) -> dict[str, Range]:
    by_scheme = defaultdict(list)
    for sheet in sheets:
        by_scheme[sheet.scheme].append(sheet.design)
    return {
        name: Range(
            units=max(min(each.units for each in alike), FEWEST),
            splits=min(each.splits for each in alike),
            training_share=min(each.training_share for each in alike),
            stratified=any(each.stratified for each in alike),
            grouped=any(each.grouped for each in alike),
        )
        for name, alike in sorted(by_scheme.items())
    }


def measured_json(sheets: Mapping[Cell, list[Sheet]]) -> str:
    """One entry a line, so that a change shows in a diff."""

    def section(name: str, entries: dict[str, Range] | dict[str, Performance]) -> str:
        lines = [
            f'"{key}": {msgspec.json.encode(value).decode()}' for key, value in entries.items()
        ]
        return f'"{name}": {{\n' + ",\n".join(lines) + "\n}"

    covered = ranges(sheet for own in sheets.values() for sheet in own)
    results: dict[str, Performance] = {}
    for name, alike in filed(sheets).items():
        if DEFAULT in name.split():
            continue
        # To hold only where fits are steady shows nothing, so that counts as not measured.
        if not ((found := result(alike)).missed or any(each.cell in HARD for each in alike)):
            continue
        results[name], of_rows = found, [e for e in alike if not e.sheet.design.grouped]
        hard = found.missed and any(each.cell in HARD for each in of_rows)
        if hard and (own := result(of_rows)).missed != found.missed:
            results[name + UNGROUPED] = own
    return f"{{{section('ranges', covered)},\n{section('results', results)}}}\n"
