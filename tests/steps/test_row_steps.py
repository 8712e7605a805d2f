from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, sample, table

import workbench
from workbench.classifiers.base import Classifier
from workbench.data.examples import Examples
from workbench.steps.base import Step
from workbench.validation.splitters import hold_out, inner_splitter

ROW_STEPS = ["balance", "undersample", "oversample", "smote"]
every_step = pytest.mark.parametrize("step", ROW_STEPS)


def noise(seed, rows=300, width=10):
    """A fifth of the rows are rare."""
    columns = np.random.default_rng(seed).normal(size=(width, rows))
    return table(**{f"x{j}": each for j, each in enumerate(columns)}, y=np.resize(["rare", *["common"] * 4], rows))


def resampled(step, data):
    return Step.parse(step).run(data)[0]


def ancestors(data):
    return {*data.origins.parents.tolist(), *data.origins.partners.tolist()}


@pytest.mark.parametrize(
    ("step", "totals"),
    [
        ("balance", [500, 500]),
        ("undersample", [300, 300]),
        ("undersample:ratio=2", [600, 300]),
        ("oversample", [700, 700]),
        ("oversample:ratio=2", [700, 350]),
        ("smote", [700, 700]),
        ("weka.filters.supervised.instance.SMOTE -C 0 -K 5 -P 100.0 -S 1", [700, 600]),
        ("weka.filters.supervised.instance.SpreadSubsample -M 1.5 -X 0.0 -S 1", [450, 300]),
    ],
)
def test_the_class_totals(step, totals):
    assert resampled(step, sample("credit-g")).class_weights() == pytest.approx(totals)


def test_smote_makes_rows_between_a_row_and_a_near_neighbour_of_its_class():
    data = Examples.of(noise(1))
    grown, x = resampled("smote:k=3", data), data.matrix().T
    scaled, rare = x / np.ptp(x, axis=0), np.flatnonzero(data.classes == 0)
    made = zip(grown.matrix().T[300:], grown.origins.parents[300:], grown.origins.partners[300:], strict=True)
    assert np.array_equal(grown.matrix()[:, :300], data.matrix())
    for row, parent, partner in made:
        assert partner in rare[np.argsort(((scaled[rare] - scaled[parent]) ** 2).sum(axis=1))[1:4]]
        along = (row - x[parent]) / (x[partner] - x[parent])
        assert 0 <= along[0] <= 1
        assert along == pytest.approx(np.full(10, along[0]))


def test_smote_invents_no_label_and_copies_a_class_of_one():
    data = examples(u=list("prqqqqq"), x=[1, None, 3, 4, 5, 6, 7], y=list("aabbbbc"))
    grown = resampled("smote", data)
    assert set(grown.matrix()[0, grown.classes == 0]) == {0, 1}
    assert grown.matrix()[1, grown.classes == 2].tolist() == [7] * 4


@pytest.mark.parametrize("steps", [*ROW_STEPS, "smote:ratio=2 normalise smote", "smote undersample"])
@pytest.mark.parametrize("rule", ["plain", "groups", "times"])
def test_no_inner_split_parts_a_row_from_its_offspring(steps, rule):
    data = Examples.of(noise(2))
    binding = {"groups": np.arange(300, dtype=np.int32) // 3, "times": np.arange(300.0)}
    data = replace(data, **{rule: binding[rule]}) if rule in binding else data
    for step in steps.split():
        data = resampled(step, data)
    folds = inner_splitter(data, 5, 1).splits(data)
    nested = data.take(folds[-1].train)
    for rows, fold in [
        *((data, each) for each in folds),
        (data, hold_out(data, 3, 1)),
        (nested, hold_out(nested, 3, 1)),
    ]:
        train, test = ancestors(rows.take(fold.train)), ancestors(rows.take(fold.test))
        assert train and test and not train & test
        if rule == "groups":
            assert not {each // 3 for each in train} & {each // 3 for each in test}
        if rule == "times":
            assert max(train) < min(test)


@every_step
def test_inner_tests_have_the_true_class_shares_and_training_the_even_ones(step):
    data = resampled(step, Examples.of(noise(3)))
    splits = [fold.of(data) for fold in inner_splitter(data, 5, 1).splits(data)]
    assert sum(test.class_weights() for _, test in splits) == pytest.approx([60, 240])
    for rows in [*(train for train, _ in splits), *hold_out(data, 3, 1).of(data)]:
        assert rows.class_weights()[0] / rows.weights.sum() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("step", ["oversample", "smote"])
def test_noise_scores_as_noise(step):
    assert workbench.classify(noise(4), "knn", steps=[step]).evaluation.auc == pytest.approx(0.5, abs=0.1)
    wrapped = workbench.select(noise(4), "wrapper:classifier=knn,metric=auc", "greedy", steps=[step])
    assert wrapped.merit < 0.65
    grown = resampled(step, Examples.of(noise(4)))
    out_of_bag = Classifier.parse("randomforest:size=30").fit(grown).out_of_bag(grown)
    assert out_of_bag.support.tolist() == [60, 240]
    assert out_of_bag.auc == pytest.approx(0.5, abs=0.1)


@every_step
def test_more_of_the_rare_class_is_found_and_the_probabilities_stay_true(step):
    plain, even = (workbench.classify("sample:credit-g", "logistic", steps=each, folds=3) for each in ([], [step]))
    assert even.evaluation.support.tolist() == [700, 300]
    assert even.evaluation.recall[1] > plain.evaluation.recall[1] + 0.15
    assert even.evaluation.predicted[:, 1].mean() == pytest.approx(0.3, abs=0.03)
    predictions = even.model.predict("sample:credit-g")
    assert predictions.outputs[:, 1].mean() == pytest.approx(0.3, abs=0.03)
    assert predictions.predicted.count("bad") > 350


def test_a_bag_of_resampled_members_decides_as_they_were_trained():
    member = "pipeline:steps=undersample,evaluator=none,classifier=logistic"
    found = workbench.classify("sample:credit-g", f"bagging:base=({member}),size=5", folds=3)
    for each in (found.evaluation, found.out_of_bag):
        assert each.recall[1] > 0.6
        assert each.predicted[:, 1].mean() == pytest.approx(0.3, abs=0.06)
