"""Published error counts, reproduced through the command line on unscaled features."""

import argparse
import tempfile
from pathlib import Path

import yaml

from benchmarks.timing import BOUNDS, measure, print_table, report_json

NEAREST = {"family": "knn", "k": 1}
DISCRIMINANT = "sklearn.discriminant_analysis.{}DiscriminantAnalysis"


def cases(data, folder):
    lines = (data / "ionosphere.data").read_text().splitlines(keepends=True)
    (folder / "first.csv").write_text("".join(lines[:200]))
    (folder / "last.csv").write_text("".join(lines[200:]))
    wine, heart = {"builtin": "wine"}, {"path": str(data / "heart_scale")}
    return {
        "sonar, 1-NN": ({"path": str(data / "sonar.all-data")}, NEAREST, "loo", (36, 208)),
        "ionosphere, 1-NN": ({"path": "first.csv", "test": "last.csv"}, NEAREST, "test", (12, 151)),
        "wine, LDA": (wine, {"family": DISCRIMINANT.format("Linear")}, "loo", (2, 178)),
        "wine, QDA": (wine, {"family": DISCRIMINANT.format("Quadratic")}, "loo", (1, 178)),
        "iris, 1-NN": ({"builtin": "iris"}, NEAREST, "loo", (6, 150)),
        "heart, RBF SVM": (heart, {"family": "svm", "gamma": 1 / 13}, "resubstitution", (36, 270)),
    }


def main(data, folder):
    rows = []
    for name, (dataset, classifier, estimator, published) in cases(data, folder).items():
        config = {
            "datasets": {"d": dataset},
            "classifiers": {"c": classifier | {"scale": "none"}},
            "estimators": [estimator],
        }
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        measure(BOUNDS, "run", "config.yaml", "--quiet", folder=folder)
        report = report_json("results", folder)
        (estimate,) = report["estimates"]
        rows.append([f"{name}, {estimator}", published, (estimate["errors"], estimate["n"])])
    # The last SVM stores 13 features and a weight for each support vector, a bias and 13 fills.
    rows.append(["heart, support vectors", 132, (report["costs"][0]["numbers"] - 14) / 14])
    print_table(["case", "published", "bounds"], rows)
    if any(published != found for _, published, found in rows):
        raise SystemExit("Some figures differ.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().data.resolve(), Path(scratch))
