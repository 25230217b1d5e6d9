"""The study's tables in Markdown, and their places in the docs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.calibration.cell import Cell
from benchmarks.calibration.cells import CELLS, STAGES
from benchmarks.calibration.fits import describe
from benchmarks.calibration.scoring import Sheet
from benchmarks.calibration.summary import (
    DEFAULT,
    ENOUGH,
    Filed,
    Score,
    result,
    short,
    worst,
    worst_by_cell,
)
from bounds.inference.methods.table import DIFFERENCES, INTERVALS, TESTS
from bounds.inference.study import FOLD_FITS, LEVELS, Use, key

Sheets = Mapping[Cell, list[Sheet]]

REPEATED = "cv repeats=5"
SCHEMES = {
    "repeated_cv": "repeated `cv`",
    **{name: f"`{name}`" for name in ("cv", "loo", "bootstrap", "forward", "cv5x2")},
    **{name: f"`{name}`" for name in ("subsampling", "holdout")},
}
USES: dict[Use, str] = {
    "interval": "interval",
    "limit": "one-sided limit",
    "winner": "winner's interval",
    "difference": "difference",
    "difference_limit": "one-sided difference",
    "test": "false alarms",
}
RATES = {"error": "Error", "class": "One class", "weighted": "Weighted"}
# The rivals that were made for another estimator than repeated cv.
_AT_HOME = {
    "conservative_z": "subsampling",
    "five_by_two_cv": "cv5x2",
    "five_by_two_cv_t": "cv5x2",
}


def all_tables(filed: Filed, sheets: Sheets) -> dict[str, str]:
    """By the name of its place in the docs."""
    return {
        "headline": headline(filed),
        "progress": progress(sheets),
        "intervals": by_method(filed, "interval", INTERVALS, "Width"),
        "tests": by_method(filed, "test", TESTS, "Power"),
        "differences": by_method(filed, "difference", DIFFERENCES, None),
        "estimators": by_scheme(filed),
        "defaults": by_use(filed, DEFAULT),
        "fold fits": by_use(filed, DEFAULT + FOLD_FITS),
        "groups": in_groups(filed),
        "cells": by_cell(filed),
    }


def insert(tables: dict[str, str], page: Path) -> None:
    """Put each table between its `<!-- name -->` and the next `<!-- end -->`."""
    text = page.read_text()
    for name, table in tables.items():
        place = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        text = place.sub(table + "\n", text, count=1)
    page.write_text(text)


def recommended(
    filed: Filed, use: Use, aspect: str = "error", method: str = DEFAULT
) -> list[Score]:
    """Under the estimator that a config gets by default: repeated cv, or in time `forward`."""
    return [
        each
        for scheme, estimator in (("repeated_cv", REPEATED), ("forward", "forward"))
        for each in filed.get(key(scheme, aspect, use, method), ())
        if each.sheet.estimator == estimator
    ]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _percent(use: str, failure_rate: float) -> str:
    """Coverage, or for a test its false alarms."""
    return f"{100 * (failure_rate if use == 'test' else 1 - failure_rate):.1f}"


def _figure(score: Score, level: float = 0.95, error: bool = False) -> str:
    if not score.sheet.kept:
        return ""
    rate = score.failure_rate(level)
    spread = (rate * (1 - rate) / max(score.sheet.kept, 1)) ** 0.5
    return _percent(score.use, rate) + (f" ± {100 * spread:.1f}" if error else "")


def _judged(scores: list[Score] | None) -> str:
    if not scores:
        return ""
    missed = [f"{100 * level:.0f}" for level in result(scores).missed]
    mark = " ✗" if len(missed) == len(LEVELS) else f" ✗({', '.join(missed)})" if missed else ""
    return _figure(worst(scores)) + mark


def _mean(values: Iterable[float], form: str = ".2f") -> str:
    return format(np.mean(own), form) if (own := list(values)) else ""


def _fits_differ(sheet: Sheet) -> bool:
    """Whether the shipped fit strays from the fold fits by more than the rows' luck would say."""
    return sheet.apart > 1


def _parts() -> dict[str, set[Cell]]:
    """The stages, with all blind sets but the last taken together."""
    steady, hard, *earlier, last = ((name, set(cells)) for name, cells in STAGES.items())
    together = f"Blind 1 to {len(earlier)}", {cell for _, cells in earlier for cell in cells}
    return dict([steady, hard, together, last])


def headline(filed: Filed) -> str:
    """The default under the recommended estimator, in each part of the cells and in all."""
    columns = {
        name: _headline(filed, cells)
        for name, cells in {**_parts(), "All": set(CELLS)}.items()
        if any(each.cell in cells for each in recommended(filed, "interval"))
    }
    rows = ([name, *(column[name] for column in columns.values())] for name in columns["All"])
    return _table(["", *columns], rows)


def _headline(whole: Filed, cells: set[Cell]) -> dict[str, str]:
    filed = {name: [each for each in own if each.cell in cells] for name, own in whole.items()}
    intervals = recommended(filed, "interval")
    column = {"Cells": str(len(intervals))}
    for use, name in (
        ("interval", "Worst coverage of the error"),
        ("limit", "Worst coverage by a one-sided limit"),
        ("difference", "Worst coverage of a difference"),
        ("test", "Most false alarms"),
    ):
        at_levels = (_figure(worst(recommended(filed, use), each), each) for each in LEVELS)
        column[f"{name}, at 90 / 95 / 99%"] = " / ".join(at_levels)
    for name, aspects in (("plain error", ["error"]), ("rates by class", ["class", "weighted"])):
        missed = {c for a in aspects for use in USES for _, c in short(recommended(whole, use, a))}
        column[f"Cells significantly short in any use, {name}"] = str(len(missed & cells))
    shuffled = [each for each in intervals if each.sheet.estimator == REPEATED]
    differing = [each for each in shuffled if _fits_differ(each.sheet)]
    withdrawn = (s.sheet.withdrawn / s.sheet.samples for s in intervals)
    return column | {
        "Mean width over the exact binomial's": _mean((s.tally.merit for s in shuffled), ".3f"),
        "Cells where the fits differ": str(len(differing)),
        "Mean width there, over the width needed": _mean(
            each.tally.merit / each.sheet.needed for each in differing
        ),
        "Power, and that of `guarded`": " / ".join(
            _mean((each.tally.merit for each in recommended(filed, "test", method=name)), ".1%")
            for name in (DEFAULT, "guarded")
        ),
        "Samples that lose the word `calibrated` for a tiny class": _mean(withdrawn, ".1%"),
        "For the sizes of their groups": _mean(
            (s.sheet.outsized / s.sheet.samples for s in intervals), ".1%"
        ),
    }


def progress(sheets: Sheets) -> str:
    """By estimator, the cells that were run, of those that are planned."""
    planned: dict[str, list[Cell]] = {}
    for cell in CELLS:
        for estimator in cell.estimators:
            planned.setdefault(describe(estimator), []).append(cell)

    def done(name: str, cells: Iterable[Cell]) -> str:
        due = [cell for cell in cells if cell in planned[name]]
        run = sum(any(s.estimator == name for s in sheets.get(cell, ())) for cell in due)
        return f"{run} of {len(due)}" if due else ""

    rows = ([f"`{name}`", *(done(name, own) for own in _parts().values())] for name in planned)
    return _table(["Estimator", *_parts()], rows)


def by_method(filed: Filed, use: Use, names: Iterable[str], merit: str | None) -> str:
    """Each method under repeated cv, and those made for another estimator under that too."""
    rows = []
    for name in names:
        for scheme in ("repeated_cv", _AT_HOME.get(name, "")):
            if not (scores := filed.get(key(scheme, "error", use, name))):
                continue
            label = f"`{name}`" + ("" if scheme == "repeated_cv" else f" on {SCHEMES[scheme]}")
            quoted = [each for each in scores if each.sheet.kept >= ENOUGH] or scores
            row = [label, str(len({each.cell for each in scores}))]
            row += [_figure(worst(scores, level), level, error=True) for level in LEVELS]
            seen = [each for each in quoted if each.cell in (*STAGES["Steady"], *STAGES["Hard"])]
            row += [
                _percent(use, max(s.tally.of_learners / max(s.sheet.kept, 1) for s in own))
                for own in (quoted, seen)
            ]
            if merit:  # beside the default's in the same cells, so that the rows compare
                own = {
                    s.cell: s.tally.merit
                    for s in scores
                    if s.sheet.estimator in (REPEATED, scheme, name)
                }
                default = (s.tally.merit for s in recommended(filed, use) if s.cell in own)
                row.append(f"{_mean(own.values())} / {_mean(default)}")
            rows.append([*row, "no" if short(scores) else "yes"])
    header = ["Method", "Cells", *(f"At {level:.0%}" for level in LEVELS), "Learners, at 95%"]
    header.append("Those in no blind cell")
    return _table([*header, *([f"{merit} / the default's"] if merit else []), "Holds"], rows)


def by_scheme(filed: Filed) -> str:
    """Every interval and test under every estimator."""
    rows = [
        [f"`{name}` {use}", *(_judged(filed.get(key(s, "error", use, name))) for s in SCHEMES)]
        for use, names in (("interval", INTERVALS), ("test", TESTS))
        for name in names
    ]
    return _table(["", *SCHEMES.values()], [row for row in rows if any(row[1:])])


def by_use(filed: Filed, method: str) -> str:
    """Every use of a method, for plain, per-class and weighted rates."""
    schemes = [each for each in SCHEMES if key(each, "error", "interval", method) in filed]
    rows = [
        [f"{rate}: {words}", *(_judged(filed.get(key(s, aspect, use, method))) for s in schemes)]
        for aspect, rate in RATES.items()
        for use, words in USES.items()
        if use != "winner" or aspect == "error"
    ]
    widths = (
        _mean(
            s.tally.merit
            for s in filed[key(name, "error", "interval", method)]
            if s.cell in STAGES["Steady"]
        )
        for name in schemes
    )
    return _table(["", *map(SCHEMES.get, schemes)], [*rows, ["Width in steady cells", *widths]])


def in_groups(filed: Filed) -> str:
    """The default's interval in the cells that have groups, on one test set and under cv."""
    held_out = filed.get(key("holdout", "error", "interval", DEFAULT), [])
    scores = [
        *recommended(filed, "interval"),
        *(s for s in held_out if s.sheet.estimator == "holdout"),
    ]
    rows = [
        [
            each.cell.name,
            f"`{sheet.estimator.split()[0]}`",
            f"{each.tally.merit * sheet.to_rows:.2f}",
            _figure(each) if sheet.kept >= ENOUGH else "",
            *(f"{100 * count / sheet.samples:.0f}" for count in (sheet.outsized, sheet.misled)),
            _percent("interval", each.tally.misled / sheet.misled) if sheet.misled else "",
        ]
        for each in sorted(scores, key=lambda each: CELLS.index(each.cell))
        if (sheet := each.sheet).design.grouped
    ]
    header = ["Cell", "Estimator", "Width", "Coverage", "Outsized", "Misled", "Coverage of those"]
    return _table(header, rows)


def by_cell(filed: Filed) -> str:
    """The default under the recommended estimator, cell by cell."""
    intervals, differences, tests, guarded = (
        worst_by_cell(recommended(filed, use, method=method))
        for use, method in (
            *((use, DEFAULT) for use in ("interval", "difference", "test")),
            ("interval", "guarded"),
        )
    )
    by_class = worst_by_cell(recommended(filed, "interval", "class"))
    rows = []
    for stage, cells in STAGES.items():
        for cell in filter(intervals.get, cells):
            sheet, tally = intervals[cell].sheet, intervals[cell].tally
            samples = sheet.samples
            rows.append(
                [
                    cell.name + " ‡" * _fits_differ(sheet),
                    stage.lower(),
                    f"{100 * sheet.true_rate:.1f}",
                    f"{100 * (sheet.withdrawn + sheet.outsized) / samples:.0f}",
                    _figure(intervals[cell], error=True),
                    _percent("interval", tally.in_all / samples),
                    _figure(guarded[cell]),
                    f"{tally.merit:.2f}",
                    f"{sheet.needed:.2f}",
                    *(_figure(each[cell]) for each in (by_class, differences, tests)),
                    f"{100 * sheet.twins / max(sheet.kept, 1):.1f}",
                    f"{100 * tests[cell].tally.merit:.0f}",
                ]
            )
    header = ["Cell", "Stage", "True error", "Withdrawn", "Coverage", "Of all samples", "`guarded`"]
    header += ["Width", "Needed", "One class", "Difference", "False alarms", "Twins", "Power"]
    return _table(header, rows)
