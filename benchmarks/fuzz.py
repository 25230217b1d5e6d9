"""Damage tables, configs and results at random: each must be read, or refused with a clear error.

python -m benchmarks.fuzz [--cases 2000] [--seed 0] [--only tables|configs|results]

Prints each distinct crash with the case that caused it, and exits 1 if there is any.
"""

import argparse
import contextlib
import gzip
import io
import json
import random
import re
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner

from bounds.commands import main as bounds

SLOW_SECONDS = 5
TOKENS = [
    *(",;\t|\"'#?\n\r\0 {}[]:%@&*!-.\\é\ufeff\u2028"),
    *("", "0", "-1", "1e999", "1e308", "-1e308", "9" * 30, "nan", "null", "true", "1.234", "1,234"),
    *("Total", "01/02/2024", "9999-12-31", "0001-01-01T00:00+23:00", "²", "٣", "\x1b[2J", "../x"),
    *("[]", "{}", "[[1]]", "&a", "*a", "<<: ", "!!binary ", ".inf", ".nan", "~", "x" * 300),
]
VALUES = [None, True, -1, 0, 1, 2, 10**6, 10**30, 0.5, 1e308, "", "x", [], [0], [-1], [[]], {}]
CONFIG = """seed: 1
confidence: 0.9
datasets:
  d: {path: clean.csv, target: label, positive: b, drop: [id, day], missing: [x], header: true,
      group: {column: id, pattern: '(.*)_'}, test: clean.csv, separator: ',', encoding: utf-8}
  i: {builtin: iris}
classifiers:
  knn: {family: knn, k: [1, 3], features: [2, 3], scale: range}
  svm: {family: svm, kernel: rbf, tune: {C: [0.1, 1]}}
  base: {family: majority}
estimators:
  - resubstitution
  - holdout: {test_fraction: 0.3}
  - cv: {folds: 3, repeats: 2}
  - bootstrap: {samples: 20}
"""


def mutate(content, dice):
    """A few edits of the kinds that editors, exports and broken copies make."""
    for _ in range(dice.choice([1, 1, 2, 5])):
        at, token = dice.randrange(len(content) + 1), dice.choice(TOKENS).encode()
        words = list(re.finditer(rb"[\w.]+", content))
        word = dice.choice(words).span() if words else (0, 0)
        lines = content.split(b"\n")
        lines.insert(dice.randrange(len(lines)), dice.choice(lines))
        content = dice.choice(
            [
                *[content[: word[0]] + token + content[word[1] :]] * 5,
                content[:at] + token + content[at:],
                content[:at] + dice.randbytes(1) + content[at + 1 :],
                content[:at] + content[at + dice.randrange(40) :],
                content[:at],
                b"\n".join(lines),
            ]
        )
    return content


def mutate_archive(content, dice):
    """Damage inside a member, which the archive's checksums would otherwise catch first."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        victim = dice.choice([name for name in old.namelist() if re.search("sheet|npy", name)])
        for name in old.namelist():
            new.writestr(name, mutate(old.read(name), dice) if name == victim else old.read(name))
    return file.getvalue()


def mutate_json(value, dice):
    """One value replaced or removed, so that the file stays valid JSON."""
    if not isinstance(value, dict | list) or not value or dice.random() < 0.1:
        return dice.choice(VALUES)
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if dice.random() < 0.1:
        del value[key]
    else:
        value[key] = mutate_json(value[key], dice)
    return value


def sample_frame():
    x = np.random.default_rng(0).normal(size=(2, 24)).round(2)
    rows = np.arange(24)
    days = pd.date_range("2024-01-13", periods=24).strftime("%d/%m/%Y")
    columns = {"id": [f"p{row // 2}_{row}" for row in rows], "u": x[0], "v": x[1] * 1000}
    return pd.DataFrame(columns | {"day": days, "label": np.where(rows % 3, "a", "b")})


def sample_tables():
    frame = sample_frame()
    x, y = frame[["u", "v"]].to_numpy(), frame.label.to_numpy(str)
    workbook, archive = io.BytesIO(), io.BytesIO()
    frame.to_excel(workbook)
    np.savez(archive, x=x, y=y)
    texts = [
        frame.to_csv(index=False),
        frame[:2].to_csv(index=False),
        "Title\n\n" + frame.to_csv(sep=";", decimal=",", quoting=1) + "Total;;;;;\n",
        frame.to_csv(sep=" ", header=False, index=False),
        "".join(f"{row % 2} 1:{u} 3:{v}\n" for row, (u, v) in enumerate(x[:8])),
        "@relation r\n@attribute u real\n@attribute 'c d' {p,'q r'}\n@attribute y {a,b}\n"
        "@data\n1,p,a\n?,'q r',b\n{0 2, 2 b}\n",
    ]
    binary = [texts[0].encode("utf-16"), gzip.compress(texts[0].encode()), frame.to_parquet()]
    return [*(text.encode() for text in texts), *binary, workbook.getvalue(), archive.getvalue()]


def tables(dice):
    samples = sample_tables()
    while True:
        clean = dice.choice(samples)
        damage = mutate_archive if clean.startswith(b"PK") and dice.random() < 0.8 else mutate
        content = damage(clean, dice)
        Path("clean").write_bytes(clean)
        Path("case").write_bytes(content)
        keys = [[], [], ["--group", "1"], ["--time", "-2"], ["--header", "true"], ["--target", "2"]]
        files = dice.choice([["case"], ["case"], ["clean", "--test", "case"]])
        yield ["inspect", *files, *dice.choice(keys)], content


def configs(dice):
    while True:
        content = mutate(CONFIG.encode(), dice)
        Path("case.yaml").write_bytes(content)
        changed = [line for line in content.split(b"\n") if line not in CONFIG.encode()]
        yield ["run", "case.yaml", "--dry-run"], changed


def results(dice):
    Path("clean.yaml").write_text(CONFIG.replace("  i: {builtin: iris}\n", ""))
    run = CliRunner().invoke(bounds, ["run", "clean.yaml", "-o", "stored", "-j", "1"])
    assert run.exit_code == 0, run.output
    files = sorted(Path("stored").rglob("*.json"))
    manifests = [path for path in files if "manifest" in path.name]
    while True:
        path = dice.choice(files + manifests * 8)
        clean = path.read_bytes()
        if dice.random() < 0.3:
            content = mutate(clean, dice)
        else:
            content = json.dumps(mutate_json(json.loads(clean), dice)).encode()
        path.write_bytes(content)
        yield ["report", "stored", "--format", dice.choice(["terminal", "json"])], (path, content)
        path.write_bytes(clean)


def fuzz(reader, count, seed):
    """How the cases ended. A crash is any exit but 0 and 2, or a case that takes too long."""
    endings, seen = Counter(), set()
    for _, (arguments, case) in zip(range(count), reader(random.Random(seed)), strict=False):
        start = time.process_time()
        result = CliRunner().invoke(bounds, arguments)
        slow = time.process_time() - start > SLOW_SECONDS
        ending = "crashed" if slow else {0: "read", 2: "refused"}.get(result.exit_code, "crashed")
        endings[ending] += 1
        place = "slow" if slow else "".join(re.findall(r"File .*\n", result.stderr)[-1:])
        if ending == "crashed" and place not in seen:
            seen.add(place)
            print(f"bounds {' '.join(arguments)}\n{case!r:.700}\n{place}{result.stderr[-500:]}")
    return endings


def main():
    readers = {reader.__name__: reader for reader in (tables, configs, results)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=readers)
    options = parser.parse_args()
    crashes = 0
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        sample_frame().to_csv("clean.csv", index=False)
        for name in [options.only] if options.only else readers:
            endings = fuzz(readers[name], options.cases, options.seed)
            crashes += endings["crashed"]
            counts = ", ".join(f"{endings[e]} {e}" for e in ("read", "refused", "crashed"))
            print(f"{name}: {counts}", flush=True)
    return 1 if crashes else 0


if __name__ == "__main__":
    sys.exit(main())
