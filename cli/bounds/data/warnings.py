"""What a user should know about a data set before anything is fitted."""

from bounds.data.dataset import Dataset, DataWarning

__all__ = ["DataWarning", "data_warnings"]


def data_warnings(dataset: Dataset) -> list[DataWarning]:
    return list(dataset.notes)
