import pytest

import classical


@pytest.fixture
def write(tmp_path):
    """Save text or bytes, and give the path."""

    def write(content, name="verbs.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(write):
    """Save text or bytes, and read the file."""
    return lambda content, name="verbs.csv", **options: classical.read(
        write(content, name), **options
    )


@pytest.fixture
def rows_of():
    """Each row's values followed by its outcome."""
    return lambda data: [(*data.context(row), data.outcome(row)) for row in range(len(data))]
