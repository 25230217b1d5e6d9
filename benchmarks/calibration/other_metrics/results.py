"""Each cell's committed summary, and from these the results that ship and the tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean, median

import msgspec

from benchmarks.calibration import summary
from benchmarks.calibration.cache import slug
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.cells import STAGES
from benchmarks.calibration.learners import LDA, NN7, SVM
from benchmarks.calibration.other_metrics.observing import STUDIED
from benchmarks.calibration.other_metrics.scoring import MetricSheet
from benchmarks.calibration.summary import Filed, Score
from bounds.inference.study import FOLD_FITS, LEVELS, Measured, key

FOLDER = Path(__file__).with_name("summaries")
Sheets = Mapping[Cell, list[MetricSheet]]

_TOPICS = [*STUDIED, *(f"multiclass_{name}" for name in STUDIED)]
_USES = {
    "interval": "Interval",
    "limit": "One-sided",
    "difference": "Difference",
    "difference_limit": "One-sided",
    "test": "False alarms",
}


def read(cell: Cell) -> list[MetricSheet]:
    path = FOLDER / f"{slug(cell.name)}.json"
    return msgspec.json.decode(path.read_bytes(), type=list[MetricSheet]) if path.exists() else []


def add(cell: Cell, sheets: Iterable[MetricSheet]) -> None:
    """One sheet a line, in place of any for the same estimator and metric."""
    every = {(each.estimator, each.topic): each for each in (*read(cell), *sheets)}
    lines = b",\n".join(msgspec.json.encode(sheet) for _, sheet in sorted(every.items()))
    FOLDER.mkdir(exist_ok=True)
    if lines:
        (FOLDER / f"{slug(cell.name)}.json").write_bytes(b"[\n" + lines + b"\n]\n")


def filed(sheets: Sheets) -> Filed:
    """The scores under the keys by which the product looks up its results.

    It vouches for nothing on fewer rows or groups than `FEWEST`.
    """
    by_key = defaultdict(list)
    for cell, own in sheets.items():
        for sheet in (each for each in own if each.design.units >= summary.FEWEST):
            for name, failures in sheet.tallies.items():
                use, method = name.split(" ", 1)
                score = Score(cell, sheet, use, failures)
                by_key[key(sheet.scheme, sheet.topic, use, method)].append(score)
    return dict(sorted(by_key.items()))


def shipped(sheets: Sheets) -> bytes:
    """One entry a line, so that a change shows in a diff."""
    ranges = summary.ranges(sheet for own in sheets.values() for sheet in own)
    results = {name: summary.result(scores) for name, scores in filed(sheets).items()}
    return msgspec.json.encode(Measured(ranges, results)).replace(b'"],"', b'"],\n"') + b"\n"


def tables(sheets: Sheets) -> dict[str, str]:
    """By the names of their places in the docs."""
    every = filed(sheets)
    *_, last = STAGES.values()
    blind = filed({cell: own for cell, own in sheets.items() if cell in last})
    schemes = sorted({name.split()[0] for name in every})
    return {
        **{f"metrics {scheme}": _by_use(every, scheme) for scheme in schemes},
        "metrics blind": _by_use(blind, "repeated_cv"),
        "metrics blind holdout": _by_use(blind, "holdout"),
        "metrics fold fits": _by_use(every, "repeated_cv", FOLD_FITS),
        "metrics schemes": _by_scheme(every, schemes),
        "metrics peers": _peers(every),
    }


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _judged(scores: list[Score]) -> str:
    """The worst cell at 95%, and the levels of which some cell is significantly short."""
    if not scores:
        return ""
    result = summary.result(scores)
    missed = ", ".join(f"{100 * level:.0f}" for level in result.missed)
    mark = " ✗" if len(result.missed) == len(LEVELS) else f" ✗({missed})" if missed else ""
    return f"{100 * (result.worst if scores[0].use == 'test' else 1 - result.worst):.1f}{mark}"


def _name(topic: str) -> str:
    name = topic.removeprefix("multiclass_")
    return f"`{name}`" + ", more classes" * (name != topic)


def _by_use(every: Filed, scheme: str, about: str = "") -> str:
    rows = []
    for topic in _TOPICS:
        found = [every.get(key(scheme, topic, use, f"influence{about}"), []) for use in _USES]
        if found[0]:
            cells, samples = {e.cell for e in found[0]}, sum(e.sheet.kept for e in found[0])
            rows.append([_name(topic), str(len(cells)), f"{samples:,}", *map(_judged, found)])
    return _table(["Metric", "Cells", "Samples", *_USES.values()], rows)


def _by_scheme(every: Filed, schemes: list[str]) -> str:
    def intervals(scheme: str, topic: str) -> list[Score]:
        return every.get(key(scheme, topic, "interval", "influence"), [])

    rows = [[_name(t), *(_judged(intervals(s, t)) for s in schemes)] for t in _TOPICS]
    return _table(["Metric", *(f"`{s}`" for s in schemes)], (r for r in rows if any(r[1:])))


def _peers(every: Filed) -> str:
    """Each other method, with the width of `influence` over its own where learners are stable."""
    rows = []
    for name, scores in every.items():
        scheme, topic, use, method = name.split(" ", 3)
        shown = scheme in ("repeated_cv", "holdout") and topic in STUDIED
        if shown and use in ("interval", "test") and not method.startswith("influence"):
            ratios = [
                each.sheet.tallies[f"{use} influence"].merit / each.tally.merit
                for each in scores
                if use == "interval" and _is_stable(each)
            ]
            widths = [f"{of(ratios):.2f}" if ratios else "" for of in (fmean, median, max)]
            named = [f"`{scheme}`", f"`{topic}`", f"`{method}` {use}"]
            rows.append([*named, _judged(scores), str(len(ratios) or ""), *widths])
    header = ["Estimator", "Metric", "Method", "Worst cell", "Cells", "Mean", "Median", "Greatest"]
    return _table(header, rows)


def _is_stable(score: Score) -> bool:
    """Near an AUC of 1 DeLong's interval has no width to compare with, and it knows no groups."""
    sheet = score.sheet
    usable = sheet.kept >= summary.ENOUGH and sheet.true_loss > 0.05 and not sheet.design.grouped
    return usable and score.cell.learner in (LDA, SVM, NN7)
