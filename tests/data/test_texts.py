import numpy as np
import pytest

from workbench.data.texts import number_lines, number_text, number_texts


def test_numbers_spelt_in_bulk_are_as_those_spelt_singly():
    random = np.random.default_rng(0)
    edges = [0.0, -0.0, 1, 10, 1e-4, 9.999e-5, 1e15, 9999999999999998, 1e16, 5e-324, np.inf, -np.inf, np.nan]
    scaled = random.normal(size=5000) * 10.0 ** random.integers(-8, 20, 5000)
    numbers = np.concatenate([edges, scaled, scaled.round(2), np.frombuffer(random.bytes(8000))])
    for some in (numbers, numbers[::3], numbers[:0]):
        assert number_texts(some, "?") == [number_text(each) if each == each else "?" for each in some.tolist()]


@pytest.mark.parametrize(("last", "spelt"), [(2.0, "2"), (1e-7, "1e-07"), (np.nan, "?")])
def test_rows_of_numbers_are_spelt_as_lines(last, spelt):
    assert number_lines(np.array([[1.0, 0.25], [-10.0, last]]), "?") == ["1,0.25", f"-10,{spelt}"]
    assert number_lines(np.empty((0, 2)), "?") == []
