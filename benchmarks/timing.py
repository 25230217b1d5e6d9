"""Whole commands, timed and weighed from outside."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

BOUNDS = str(Path(sys.executable).with_name("bounds"))
ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float  # the peak of its largest process
    output: str


def measure(*command, folder):
    """Run a command to its end; it must succeed."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    return Measure(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def report_json(results, folder):
    return json.loads(measure(BOUNDS, "report", results, "--format", "json", folder=folder).output)


def write_blobs(path, rows, features, seed=0):
    """Two Gaussian classes, two standard deviations apart, with the label last."""
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=rows)
    x = rng.normal(size=(rows, features)) + y[:, None] * 2 / np.sqrt(features)
    header = ",".join([*(f"x{j}" for j in range(features)), "label"])
    formats = ["%.5f"] * features + ["%d"]
    np.savetxt(path, np.column_stack([x, y]), formats, ",", header=header, comments="")


def print_table(titles, rows):
    for row in (titles, ["---"] * len(titles), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
