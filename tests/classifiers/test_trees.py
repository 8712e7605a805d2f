import numpy as np
import pytest
from helpers import examples, mixed, sample, table

import workbench
from workbench.classifiers.base import Classifier
from workbench.data.examples import Examples
from workbench.kernels.trees import search


def lines(spelling, data):
    return [line for (line,) in Classifier.parse(spelling).fit(data).describe(data.attributes, data.target)[0].rows]


def test_j48_grows_the_textbook_tree():
    assert lines("j48", sample("weather.numeric")) == [
        "outlook = sunny",
        "|   humidity <= 75: yes (2)",
        "|   humidity > 75: no (3)",
        "outlook = overcast: yes (4)",
        "outlook = rainy",
        "|   windy = TRUE: no (2)",
        "|   windy = FALSE: yes (3)",
    ]


def test_a_missing_value_goes_down_every_branch():
    data = examples(u=[*"ppppppqqq", None], y=list("aaaaaabbba"))
    assert lines("j48", data) == ["u = p: a (6.67)", "u = q: b (3.33/0.33)"]
    assert Classifier.parse("j48").fit(data).predict(data)[-1] == pytest.approx([0.7, 0.3])


@pytest.mark.parametrize(("name", "right"), [("weather.nominal", 12), ("contact-lenses", 17)])
def test_id3_scores(name, right):
    assert workbench.classify(f"sample:{name}", "id3").evaluation.true_positives.sum() == right


def test_id3_discretises_numbers():
    assert lines("id3", examples(x=range(20), y=["a"] * 10 + ["b"] * 10)) == [
        "x = (-inf, 9.5]: a (10)",
        "x = (9.5, inf]: b (10)",
    ]


def test_an_empty_branch_predicts_as_its_parent():
    data = examples(u=list("pppqr"), y=list("aaaba"))
    assert Classifier.parse("id3").fit(data.take(slice(4))).predict(data)[-1].tolist() == [0.75, 0.25]


def test_reptree_finds_a_step_and_prunes_the_noise():
    random = np.random.default_rng(0)
    x = random.uniform(size=600)
    data = examples(x=x, y=np.where(x > 0.5, 10, 0) + random.normal(size=600))
    pruned, grown = (Classifier.parse(each).fit(data) for each in ("reptree", "reptree:prune=false"))
    assert pruned.nodes[0]["threshold"] == pytest.approx(0.5, abs=0.01)
    assert len(pruned.nodes) < len(grown.nodes) / 5
    assert pruned.predict(data).mean() == pytest.approx(data.y.mean())


def test_a_random_tree_fits_its_training_rows_and_depends_on_its_seed():
    data = sample("diabetes")
    one, two = (Classifier.parse(f"randomtree:seed={seed}").fit(data) for seed in (1, 2))
    assert np.array_equal(one.predict(data).argmax(axis=1), data.y)
    assert len(one.nodes) != len(two.nodes)


@pytest.mark.parametrize("name", ["j48", "reptree:prune=false", "randomtree", "id3", "nb", "oner", "logistic"])
def test_a_weight_of_two_is_two_rows(name):
    data = Examples.of(mixed(5, rows=90))
    times = np.resize([1, 2, 3], 90)
    weighted, repeated = data.take(slice(None), times * 1.0), data.take(np.repeat(np.arange(90), times))
    scheme = Classifier.parse(name)
    assert scheme.fit(weighted).predict(data) == pytest.approx(scheme.fit(repeated).predict(data), abs=1e-6)


def test_a_tree_thousands_of_levels_deep():
    result = workbench.classify(table(x=np.arange(3000) / 2, y=["a", "b"] * 1500), "randomtree", folds=2)
    result.model.save("deep.wb")
    model = workbench.load("deep.wb")
    assert any("[2990]" in line for (line,) in model.describe()[0].rows)
    assert model.graphviz().count("->") == 5998
    assert model.predict(result.problem.data).predicted == ["a", "b"] * 1500


def test_graphviz_keeps_labels_as_text():
    data = examples(u=['say "hi"'] * 2 + ["a\\b"] * 2, y=list("aabb"))
    assert Classifier.parse("j48").fit(data).graphviz(data.attributes, data.target).splitlines()[1:-1] == [
        '  n0 [label="u"];',
        '  n1 [label="a (2)", shape=box];',
        '  n2 [label="b (2)", shape=box];',
        '  n0 -> n1 [label="= say \\"hi\\""];',
        '  n0 -> n2 [label="= a\\\\b"];',
    ]


def test_a_drawing_spells_out_control_characters():
    data = examples(**{"a\x1b[2J\r\x00": ["p\nq", 'r\t"\x9b\\'] * 3, "y": ["é\x07", "no"] * 3})
    drawing = Classifier.parse("j48").fit(data).graphviz(data.attributes, data.target)
    assert drawing.replace("\n", "").isprintable()
    for label in (r"a\\x1b[2J\\r\\x00", r"= p\nq", r"= r\\t\"\\x9b\\", r"é\\x07 (3)"):
        assert f'label="{label}"' in drawing


@pytest.mark.parametrize("spelling", ["j48:prune=false", "reptree:prune=false", "randomtree"])
@pytest.mark.parametrize("block_rows", [1, 7, 100])
def test_copying_a_subtrees_codes_changes_no_tree(spelling, block_rows, monkeypatch):
    data = Examples.of(mixed(0, rows=500)).keep([4, 0, 1, 2]).take(slice(50, None))
    expected = Classifier.parse(spelling).fit(data)
    monkeypatch.setattr(search, "BLOCKS_FROM", 0)
    monkeypatch.setattr(search, "BLOCK_ROWS", block_rows)
    tree = Classifier.parse(spelling).fit(data)
    assert (tree.nodes.tobytes(), tree.entries.tobytes()) == (expected.nodes.tobytes(), expected.entries.tobytes())
