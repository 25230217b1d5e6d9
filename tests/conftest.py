import json
import os
from pathlib import Path

import numpy as np
import pytest
import yaml
from click.testing import CliRunner

from bounds.commands import main

os.environ.setdefault("OMP_NUM_THREADS", "1")


class Shell:
    """The command line, in this process and in an empty folder."""

    def __call__(self, *arguments, exit=0):
        result = CliRunner().invoke(main, [str(each) for each in arguments], env={"COLUMNS": "80"})
        assert exit is None or result.exit_code == exit, result.output
        return result

    def run(self, config, *arguments, exit=0, name="config"):
        """Write a config, given as text or as a mapping, and run it into results/<name>."""
        text = config if isinstance(config, str) else yaml.safe_dump(config, sort_keys=False)
        Path(f"{name}.yaml").write_text(text, encoding="utf-8")
        return self("run", f"{name}.yaml", *arguments, exit=exit)

    def report(self, *arguments, folder="results"):
        return json.loads(self("report", folder, "--format", "json", *arguments).stdout)

    def table(self, name, x, y):
        """Write rows as a CSV file with the columns x1, x2, ... and label."""
        x = np.asarray(x, dtype=object).reshape(len(y), -1)
        header = [*(f"x{j + 1}" for j in range(x.shape[1])), "label"]
        rows = [header, *([*row, label] for row, label in zip(x, y, strict=True))]
        Path(name).write_text("".join(",".join(map(str, r)) + "\n" for r in rows), encoding="utf-8")
        return name

    def blobs(self, name="data.csv", rows=60, gap=2.0, features=2, seed=0):
        """Write two Gaussian classes, `good` and `bad`, this many standard deviations apart."""
        rng = np.random.default_rng(seed)
        bad = np.arange(rows) % 2
        x = rng.normal(size=(rows, features)) + bad[:, None] * gap / np.sqrt(features)
        return self.table(name, x.round(4), np.where(bad, "bad", "good"))


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shell()
