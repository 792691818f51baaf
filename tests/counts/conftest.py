import pytest

from pyanalysis import Question


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def offered():
    """The options of each reading that a reader asks about, with what that reading counts."""

    def ask(read, source, **options):
        with pytest.raises(Question) as asked:
            read(source, **options)
        return [(dict(choice.options), choice.counted) for choice in asked.value.choices]

    return ask
