import numpy as np
import pytest
from helpers import examples, mixed

from workbench.classifiers import knn
from workbench.classifiers.knn import Knn
from workbench.data.examples import Examples


@pytest.mark.parametrize("weighting", ["inverse", "similarity"])
@pytest.mark.parametrize("seed", range(5))
def test_classes_with_equally_far_neighbours_tie_exactly(weighting, seed):
    """Both classes have the same rows, in another order, so WEKA predicts the first."""
    random = np.random.default_rng(seed)
    half = random.choice(list("pqr"), size=(20, 6))
    rows = np.vstack([half, random.permutation(half)])
    data = examples(**{f"x{j}": rows[:, j].tolist() for j in range(6)}, y=["a"] * 20 + ["b"] * 20)
    probabilities = Knn(k=15, weighting=weighting).fit(data).predict(data)
    assert np.array_equal(probabilities[:, 0], probabilities[:, 1])


def test_copies_of_a_query_share_one_search(monkeypatch):
    data = Examples.of(mixed(1))
    model, queries = Knn(k=3).fit(data), data.take(np.random.default_rng(0).integers(60, size=500))
    separately = model.predict(queries)
    monkeypatch.setattr(knn, "_MANY_ROWS", 1)
    assert np.array_equal(model.predict(queries), separately)
