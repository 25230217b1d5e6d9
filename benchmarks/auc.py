"""Coverage and width of the AUC's intervals, on scores whose AUC is known."""

import functools

import numpy as np
from scipy.special import ndtri

from bounds.stats import auc
from bounds.stats.seeds import generator

REPETITIONS = 1000
SIZES = ((10, 10), (50, 50), (20, 500))  # positives and negatives
AREAS = (0.6, 0.85, 0.97)
# The positives' scores at a given AUC; the negatives' are standard normal.
SHAPES = {
    "normal, equal spread": lambda rng, n, area: rng.normal(ndtri(area) * 2**0.5, 1, n),
    "normal, positives 4 times as spread": lambda rng, n, area: rng.normal(
        ndtri(area) * 17**0.5, 4, n
    ),
    "some positives look negative": lambda rng, n, area: (
        rng.normal(size=n) + 100 * (rng.random(n) < 2 * area - 1)
    ),
}


def cell(shape, sizes, area, methods):
    """By method, the coverage and the mean width."""
    rng, results = generator(0, shape, *sizes, round(100 * area)), []
    for _ in range(REPETITIONS):
        found = auc.auc(SHAPES[shape](rng, sizes[0], area), rng.normal(size=sizes[1]))
        limits = [method(found, *sizes, 0.025) for method in methods]
        results.append([(low <= area <= high, high - low) for low, high in limits])
    return np.mean(results, axis=0)


def main():
    methods = [functools.cache(auc.chernoff), functools.cache(auc.newcombe)]
    print("| scores | `chernoff_kl`: worst coverage, mean width | Newcombe's |\n|---|---|---|")
    for shape in SHAPES:
        cells = np.array([cell(shape, sizes, area, methods) for sizes in SIZES for area in AREAS])
        shown = zip(cells[:, :, 0].min(axis=0), cells[:, :, 1].mean(axis=0), strict=True)
        print(f"| {shape} | {' | '.join(f'{c:.1%}, {w:.2f}' for c, w in shown)} |", flush=True)


if __name__ == "__main__":
    main()
