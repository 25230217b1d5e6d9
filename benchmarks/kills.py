"""Kill `bounds run` at 100 random moments, and check that nothing finished is ever lost.

Half the kills take the whole process group and half the parent alone. Each time an experiment
gets to its end, its report must equal an undisturbed one, and a new folder is begun.
"""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.timing import BOUNDS, measure, report_json, write_blobs
from tests.processes import group_members, wait_for

KILLS = 100
CONFIG = f"""
datasets: {{d: {{path: data.csv}}}}
classifiers: {{knn: {{k: {list(range(1, 21))}, metric: [euclidean, manhattan]}}}}
estimators: [holdout, loo, cv, bootstrap]
"""


def judged(results, folder):
    report = report_json(results, folder)
    return [report[name] for name in ("complete", "estimates", "comparisons", "warnings")]


def stored(folder):
    found = {path: path.read_bytes() for path in (folder / "results").rglob("*.json")}
    for content in found.values():
        json.loads(content)  # a half-written file would not parse
    return found


def main(folder):
    write_blobs(folder / "data.csv", 300, 5)
    (folder / "config.yaml").write_text(CONFIG)
    run = [BOUNDS, "run", "config.yaml", "--quiet"]
    seconds = measure(*run, "--output", "undisturbed", folder=folder).seconds
    expected, rng = judged("undisturbed", folder), np.random.default_rng(0)
    kills = amid = endings = 0
    while kills < KILLS or (folder / "results").exists():
        before = stored(folder)
        process = subprocess.Popen(run, cwd=folder, start_new_session=True)
        try:
            process.wait(rng.uniform(0.1, 1) * seconds if kills < KILLS else None)
        except subprocess.TimeoutExpired:
            (os.killpg if kills % 2 else os.kill)(process.pid, signal.SIGKILL)
        code = process.wait()
        wait_for(lambda group=process.pid: not group_members(group), seconds=5)
        after = stored(folder)
        assert before.items() <= after.items(), "a stored file was lost or changed"
        if code == 0:
            assert judged("results", folder) == expected
            shutil.rmtree(folder / "results")
            endings += 1
        else:
            assert code == -signal.SIGKILL
            kills, amid = kills + 1, amid + (len(after) > len(before))
    print(
        f"{kills} kills, {amid} of them after new files were stored; nothing lost or half-written."
    )
    print(f"{endings} experiments ran to their end, each with the undisturbed report.")
    print(f"Ctrl-C during one long SVM fit: exit 130 after {interrupted(folder):.2f} s.")


def interrupted(folder):
    write_blobs(folder / "data.csv", 40_000, 20)
    (folder / "config.yaml").write_text("datasets: {d: {path: data.csv}}\nclassifiers: {svm: }\n")
    process = subprocess.Popen(
        [BOUNDS, "run", "config.yaml", "-q"], cwd=folder, start_new_session=True
    )
    wait_for(lambda: len(group_members(process.pid)) > 1)
    time.sleep(1)
    start = time.perf_counter()
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == 130
    seconds = time.perf_counter() - start
    assert not group_members(process.pid)
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
