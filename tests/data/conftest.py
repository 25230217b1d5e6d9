import pytest

from bounds.data.load import load_dataset
from bounds.data.source import Source


@pytest.fixture
def load_file(tmp_path):
    """Write text or bytes to a file and load it. `test` is the text of a test file."""

    def load(content, test=None, **keys):
        (tmp_path / "d.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        if test is not None:
            (tmp_path / "t.csv").write_bytes(test.encode())
            keys["test"] = "t.csv"
        return load_dataset(Source(path="d.csv", **keys), tmp_path)

    return load
