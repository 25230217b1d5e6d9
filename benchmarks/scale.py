"""Time, memory and stored size of kNN cross-validation as the rows grow, beside scikit-learn."""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import BOUNDS, measure, print_table, write_blobs

CONFIG = "datasets: {d: {path: data.csv}}\nclassifiers: {knn: {k: 5}}\nestimators: [cv]\n"
PEER = """
import pandas
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
rows = pandas.read_csv("data.csv")
model = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
cross_val_predict(model, rows.iloc[:, :-1], rows.label, cv=KFold(10, shuffle=True), n_jobs=-1)
"""


def measured(rows):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_blobs(folder / "data.csv", rows, 20)
        (folder / "config.yaml").write_text(CONFIG)
        run = measure(BOUNDS, "run", "config.yaml", "--quiet", folder=folder)
        report = measure(BOUNDS, "report", "results", folder=folder)
        peer = measure(sys.executable, "-c", PEER, folder=folder)
        stored = sum(file.stat().st_size for file in (folder / "results").rglob("*.json"))
    return [
        f"{rows:,}",
        f"{run.seconds / peer.seconds:.2f} ({run.seconds:.1f} s)",
        f"{run.megabytes / peer.megabytes:.2f} ({run.megabytes:.0f} MB)",
        f"{report.seconds:.2f} s, {report.megabytes:.0f} MB",
        f"{stored / 1000:,.0f} kB",
    ]


if __name__ == "__main__":
    sizes = [int(each) for each in sys.argv[1:]] or [1_000, 10_000, 100_000]
    titles = ["rows", "`run`: time, as a share of the peer's", "memory", "`report`", "stored"]
    print_table(titles, [measured(rows) for rows in sizes])
