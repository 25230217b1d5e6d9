"""Run the study of AUC, F1 and the like, and write its results into the package and the docs.

python -m benchmarks.calibration.other_metrics [--data DIR] [--only TEXT] [--cached] [--again]

It shares its fits with `python -m benchmarks.calibration`, and can be interrupted. After changing
a method, pass --again. After changing a metric or its moments, delete the folder --observed too.
"""

import argparse
import multiprocessing
import os
from functools import partial
from pathlib import Path

from rich.progress import track
from threadpoolctl import threadpool_limits

from benchmarks.calibration import tables
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.cells import CELLS
from benchmarks.calibration.fits import BATCH, Simulation, describe
from benchmarks.calibration.other_metrics import results
from benchmarks.calibration.other_metrics.observing import fitted, kept_arrays, observe, path_of
from benchmarks.calibration.other_metrics.scoring import MetricSheet, score
from bounds.estimators.cv import CrossValidation
from bounds.estimators.estimator import Estimator
from bounds.inference import study

ROOT = Path(__file__).parents[3]
PAGES = (ROOT / "docs" / "evidence.md", ROOT / "docs" / "evidence" / "metrics.md")


def estimators(cell: Cell) -> list[Estimator]:
    """The cell's own, and the first shuffle of its repeated cv."""
    borrows = cell.estimators[0].traits.repeatable and CrossValidation() not in cell.estimators
    return [*cell.estimators, *[CrossValidation()] * borrows]


def judge(place: int, arguments: argparse.Namespace) -> tuple[int, list[MetricSheet]]:
    cell, folder, sheets = CELLS[place], arguments.observed, []
    simulation = Simulation(cell, arguments.data, arguments.cache)
    done = set() if arguments.again else {sheet.estimator for sheet in results.read(cell)}
    with threadpool_limits(1):
        for estimator in (each for each in estimators(cell) if describe(each) not in done):
            batches = 1 if estimator.traits.one_fit else cell.samples(estimator) // BATCH
            for batch in range(0 if arguments.cached else batches):
                if not path_of(folder, cell, estimator, batch).exists():
                    if not estimator.traits.one_fit:
                        simulation.fill(cell.estimators[0], batch)
                        simulation.fill(fitted(cell, estimator), batch)
                    observe(simulation, estimator, batch, folder)
            if observed := kept_arrays(folder, cell, estimator):
                sheets += score(simulation, estimator, observed)
    return place, sheets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "calibration")
    parser.add_argument("--observed", type=Path, default=ROOT / "build" / "other_metrics")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", default="", help="the cells whose names have this text")
    parser.add_argument("--cached", action="store_true", help="score only what was observed")
    parser.add_argument("--again", action="store_true", help="score what has a summary too")
    arguments = parser.parse_args()
    places = [place for place, cell in enumerate(CELLS) if arguments.only in cell.name]
    with multiprocessing.Pool(arguments.jobs) as pool:
        finished = pool.imap_unordered(partial(judge, arguments=arguments), places)
        for place, sheets in track(finished, "Cells", total=len(places)):
            results.add(CELLS[place], sheets)
    every = {cell: own for cell in CELLS if (own := results.read(cell))}
    study.OTHER_METRICS_PATH.write_bytes(results.shipped(every))
    written = results.tables(every)
    for page in PAGES:
        tables.insert(written, page)
    print(written["metrics schemes"])


if __name__ == "__main__":
    main()
