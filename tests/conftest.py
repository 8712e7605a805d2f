from pathlib import Path

import pytest

import workbench
from workbench.data.texts import plain_values


@pytest.fixture
def saved():
    """Saves text or bytes in the scratch folder, and returns the path."""

    def save(content, name="table.csv"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


@pytest.fixture
def columns():
    """A data set's values by name: numbers as they are, labels and dates as text, None for missing."""
    return lambda data: {
        each.name: plain_values(each, values) for each, values in zip(data.attributes, data.values, strict=True)
    }


@pytest.fixture
def read(saved):
    return lambda content, **options: workbench.read(saved(content), **options)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
