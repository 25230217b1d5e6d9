"""`bounds inspect`: read data as `run` would, and say how they were understood."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bounds.data.load import load_dataset
from bounds.data.source import Source
from bounds.data.summary import Summary, summarise
from bounds.errors import DataError
from bounds.experiment.config_file import read_config
from bounds.experiment.datasets import load_named
from bounds.experiment.validation import validated


def inspect_config(path: Path, overrides: Sequence[str]) -> list[Summary]:
    file = read_config(path, overrides)
    loaded = (load_named(file, name) for name in file.config.datasets)
    return [summarise(named.name, named.source, named.dataset) for named in loaded]


def inspect_file(path: Path, keys: Mapping[str, Any]) -> Summary:
    source = validated(
        Source, {"path": path, **keys}, lambda place: "--" + str(place[0]).replace("_", "-")
    )
    try:
        dataset = load_dataset(source, Path())
    except DataError as error:
        if "`" not in str(error):
            raise
        raise DataError(f"{error} (Here a `key` is the option --key.)") from error
    return summarise(path.name, str(path), dataset)
