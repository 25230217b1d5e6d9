"""`bounds init`, then `bounds run`, on every data file in a folder."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def bounds(*arguments, folder):
    command = [sys.executable, "-m", "bounds", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    failed = False
    for path in sorted(parser.parse_args().data.resolve().iterdir()):
        if path.suffix == ".md":
            continue
        with tempfile.TemporaryDirectory() as folder:
            said = bounds("init", path, "-o", "c.yaml", folder=folder).stderr.split("Next:")[0]
            before = os.times()
            code = bounds("run", "c.yaml", folder=folder).returncode
            seconds = sum(os.times()[2:4]) - sum(before[2:4])
        failed |= code != 0
        print(f"{path.name}: exit {code}, {seconds:.0f} CPU-seconds. {' '.join(said.split()[2:])}")
    sys.exit(failed)


if __name__ == "__main__":
    main()
