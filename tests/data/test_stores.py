"""No result depends on the store."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import wb
from sparse_tables import awkward, everything_sparse

import workbench
from workbench.classifiers.base import Classifier
from workbench.compose.drift import drift_warnings, usual_ranges
from workbench.data.examples import Examples
from workbench.data.sparse import SparseColumns
from workbench.evaluators.base import Evaluator
from workbench.numerics import discretise, eigenvectors
from workbench.numerics.design import dense
from workbench.numerics.encoding import Encoding
from workbench.problem.guards import copies
from workbench.runtime import memory

SEEDS = range(6)


def both(work, seed, **settings):
    """On a view with shuffled columns and repeated rows, as a bootstrap sample has. Odd seeds have weights."""
    table, random = awkward(seed, weighted=seed % 2, **settings), np.random.default_rng(seed)
    columns, rows = random.permutation(len(table.attributes) - 1), random.integers(len(table), size=100, dtype=np.int32)

    def on(source):
        data = Examples.of(source)
        return work(data.take(rows).keep(columns), data.keep(columns))

    expected = on(table)
    with everything_sparse():
        return on(replace(table, values=SparseColumns.of(table.values))), expected


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "name",
    ["infogain", "gainratio:missing_is_value=true", "symmetricaluncert", "chisquared", "anova", "correlation", "oner"],
)
def test_scores(name, seed):
    found, expected = both(lambda train, _: Evaluator.parse(name).scores(train), seed, gaps=0.01)
    assert expected.any()
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["correlation:signed=true", "anova"])
def test_scores_against_a_number(name, seed):
    found, expected = both(lambda train, _: Evaluator.parse(name).scores(train), seed, numeric_class=True)
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("numeric_class", [False, True])
def test_cfs(seed, numeric_class):
    def merits(train, _):
        subsets = np.random.default_rng(0).random((30, train.width)) < 0.3
        return Evaluator.parse("cfs").fit(train).of(np.packbits(subsets, axis=1, bitorder="little"))

    found, expected = both(merits, seed, numeric_class=numeric_class)
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "name", ["nb", "logistic:ridge=1", "svm:tolerance=1e-9", "j48", "randomtree", "knn", "oner", "id3"]
)
def test_predictions(name, seed):
    found, expected = both(lambda train, test: Classifier.parse(name).fit(train).predict(test), seed)
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scaling", ["standard", "range", "common"])
def test_encodings(scaling, seed):
    def encoded(train, test):
        encoding, z = Encoding.fit_design(train, scaling)
        assert encoding.is_sparse == train.is_sparse
        return np.hstack([dense(z), dense(encoding.design(test)), encoding.apply(test)])

    found, expected = both(encoded, seed)
    assert (np.abs(found - expected) <= 1e-9 * np.abs(expected).max(axis=1, keepdims=True)).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_ranks(seed):
    found, expected = both(lambda train, _: train.ranks, seed)
    assert np.array_equal(found.codes, expected.codes)
    assert np.array_equal(found.counts, expected.counts)
    for column in np.flatnonzero(expected.arities == 0):
        ranks = slice(1, expected.counts[column] + 1)
        assert np.array_equal(found.levels[column, ranks], expected.levels[column, ranks])


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_and_near_rows(seed):
    def counted(train, _):
        train = train.keep(range(4))
        first = copies.originals(train)
        distinct = train.take(first == np.arange(len(train)))
        return first.tolist(), copies._near_rows(distinct, np.arange(len(distinct)), np.inf)

    found, expected = both(counted, seed)
    assert found == expected
    assert expected[1] > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_drift(seed):
    def judged(train, test):
        ranges = usual_ranges(train, np.ones(train.width, bool))
        return ranges, drift_warnings(test, ranges / 10)

    found, expected = both(judged, seed)
    assert np.array_equal(found[0], expected[0], equal_nan=True)
    assert found[1] == expected[1] != []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("share_missing", [False, True])
def test_entropies_without_a_table(seed, share_missing, monkeypatch):
    data = Examples.of(awkward(seed, weighted=seed % 2, gaps=0.2))
    binned, others = discretise.discretise(data), np.arange(data.width, dtype=np.int32)
    expected = binned.entropies(binned.codes[15], 5, others, share_missing)
    monkeypatch.setattr(discretise, "_LARGEST_TABLE", 0)
    assert binned.entropies(binned.codes[15], 5, others, share_missing) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("top", [2, None])
def test_principal_components(seed, top, monkeypatch):
    def components(train, test):
        projection = Evaluator.parse("pca").fit(train).select(top, None).transform
        return np.column_stack([projection.shares, projection.apply(test).matrix()])

    monkeypatch.setattr(eigenvectors, "_WIDEST_TABLE", 0)
    found, expected = both(components, seed)
    assert found == pytest.approx(expected, abs=1e-6)


def test_a_scheme_that_cannot_take_all_columns_still_scores_a_selection(monkeypatch):
    random, width = np.random.default_rng(0), 30_000
    y = random.integers(2, size=200)
    numbers = np.append(y * random.uniform(1, 2, 200), y)
    cells = SparseColumns.of_cells(np.repeat([7, width], 200), np.tile(np.arange(200), 2), numbers, (width + 1, 200))
    attributes = (
        *(workbench.Attribute(f"w{j}") for j in range(width)),
        workbench.Attribute("y", "nominal", ("a", "b")),
    )
    table = workbench.Dataset("t", attributes, cells, np.ones(200))
    monkeypatch.setattr(memory, "usable_memory", lambda: 2**26)
    monkeypatch.setattr("workbench.data.examples._MOST_RANKED", 0)
    with pytest.raises(workbench.DataError, match="Select first"):
        workbench.classify(table, "j48", folds=2)
    found = workbench.select(table, "infogain", classifier="j48", folds=2)
    assert found.evaluation.accuracy == 1
    assert "too-wide" in [each.code for each in found.warnings]


def close(found, expected):
    if isinstance(expected, dict):
        return found.keys() == expected.keys() and all(close(found[key], expected[key]) for key in expected)
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(close, found, expected))
    return found == (pytest.approx(expected, rel=1e-6, abs=1e-6) if isinstance(expected, float) else expected)


@pytest.mark.parametrize(
    "commands",
    [
        ["inspect t.arff --head 3"],
        ["select t.arff -c nb --folds 3"],
        ["select t.arff -e infogain --top 3 --write out.arff", "inspect out.arff"],
        ["classify t.arff -c nb --step impute --missing 1 --type count2=nominal --folds 3"],
        ["classify t.arff -e chisquared --top 4 -c j48 --test u.arff --save m.wb", "predict m.wb u.arff"],
        ["compare t.arff -e infogain -c nb --folds 2 --repeats 2 --cache cache"],
        ["convert t.arff out.csv", "inspect out.csv"],
    ],
    ids=lambda commands: commands[0],
)
def test_commands(commands):
    workbench.write(replace(awkward(0), sparse_rows=True), "t.arff")
    workbench.write(awkward(1), "u.arff")

    def reports():
        return [wb(*command.split(), "--format", "json").json for command in commands]

    expected = reports()
    with everything_sparse():
        assert isinstance(workbench.read("u.arff").values, SparseColumns)
        assert close(reports(), expected)
