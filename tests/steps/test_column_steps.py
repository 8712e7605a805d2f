from dataclasses import replace

import numpy as np
import pytest
from helpers import examples, mixed, sample, table

import workbench
from workbench.classifiers.base import Classifier
from workbench.classifiers.zeror import ZeroR
from workbench.steps.base import Step

UNSUPERVISED = "weka.filters.unsupervised.attribute"


def gappy():
    return examples(
        weights=[1, 1, 3, 1, 1, 1, 1],
        x=[1, 2, 2, None, 7, 9.5, 11],
        constant=[5, 5, 5, None, 5, 5, 5],
        empty=[None] * 7,
        letter=["p", "q", "q", None, "r", "p", "p"],
        y=list("aaabbbb"),
    )


def cuts(spelling, data, column=0):
    return Step.parse(spelling).fit(data).cuts[column].tolist()


@pytest.mark.parametrize(
    ("step", "x", "constant", "empty", "letter"),
    [
        ("impute", [1, 2, 2, 4.5625, 7, 9.5, 11], 5, 0, 1),
        ("normalise:scale=2,start=-1", [-1, -0.8, -0.8, np.nan, 0.2, 0.7, 1], 0, np.nan, np.nan),
        ("standardise", [-0.895763, -0.644321, -0.644321, np.nan, 0.612891, 1.241497, 1.61866], 0, np.nan, np.nan),
        ("discretise:bins=3", [0, 0, 0, np.nan, 1, 2, 2], 0, np.nan, np.nan),
        ("discretise:method=frequency,bins=3", [0, 1, 1, np.nan, 2, 2, 2], 0, np.nan, np.nan),
    ],
)
def test_wekas_values_on_weighted_rows_with_gaps(step, x, constant, empty, letter):
    found = Step.parse(step).run(gappy())[0].matrix()
    assert [*found[0], found[1, 0], found[2, 0], found[3, 3]] == pytest.approx(
        [*x, constant, empty, letter], abs=1e-6, nan_ok=True
    )


def test_wekas_cuts():
    iris = sample("iris")
    assert [cuts("discretise", iris, column) for column in (0, 3)] == [
        pytest.approx([5.55, 6.15]),
        pytest.approx([0.8, 1.75]),
    ]


@pytest.mark.parametrize(
    ("data", "step", "classifier", "right", "rmse"),
    [
        ("glass", "weka.filters.supervised.attribute.Discretize -R first-last -precision 6", "J48", 153, 0.2560321),
        ("glass", f"{UNSUPERVISED}.Discretize -B 10 -M -1.0 -R first-last", "NaiveBayes", 134, 0.2773649),
        ("glass", f"{UNSUPERVISED}.Discretize -F -B 5 -R 1-2,5", "J48", 143, 0.2841358),
        ("labor", f"{UNSUPERVISED}.ReplaceMissingValues", "J48", 47, 0.4062563),
        ("labor", f"{UNSUPERVISED}.Normalize -S 1.0 -T 0.0", "IBk", 47, 0.4113336),
        ("labor", f"{UNSUPERVISED}.Standardize", "NaiveBayes", 53, 0.2548925),
        ("labor", "weka.filters.supervised.instance.ClassBalancer -num-intervals 10", "J48", 38, 0.5146151),
        (
            "labor",
            rf"weka.filters.MultiFilter -F \"{UNSUPERVISED}.ReplaceMissingValues \" "
            rf"-F \"{UNSUPERVISED}.Discretize -B 4\" -S 1",
            "NaiveBayes",
            53,
            0.2016746,
        ),
    ],
)
def test_a_filtered_classifier_gives_wekas_figures(data, step, classifier, right, rmse):
    spelling = f'weka.classifiers.meta.FilteredClassifier -F "{step}" -S 1 -W weka.classifiers.{classifier}'
    found = workbench.classify(f"sample:{data}", spelling, as_weka=True).evaluation
    assert (found.true_positives.sum(), found.rmse) == (right, pytest.approx(rmse, abs=1e-6))


def test_a_filtered_classifier_discretises_and_selects_nothing_by_default():
    found = Classifier.parse("FilteredClassifier")
    assert (found.steps, found.evaluator) == ((Step.parse("discretise"),), None)


def test_close_cuts_get_different_labels():
    data = examples(x=1e12 + np.arange(8), y=list("ab") * 4)
    labels = Step.parse("discretise:bins=4").run(data)[0].attributes[0].labels
    assert len(set(labels)) == 4


def test_positions_count_in_the_file_after_another_step():
    data = table(y=list("ab") * 4, u=range(8), v=range(8), w=range(8))
    found = workbench.select(
        data, "cfs", "bestfirst:start=4", target="y", steps=["impute", "discretise:bins=2,columns=3"], keep_ids=True
    )
    assert [each.kind for each in found.prepared.candidates.attributes] == ["numeric", "nominal", "numeric"]
    assert found.pipeline.search.start_in(found.prepared.candidates).tolist() == [False, False, True]


def test_a_step_learns_nothing_from_the_test_rows():
    train = table(x=[0, 1, 2, 3], y=list("aabb"))
    model = workbench.classify(train, "j48:min_leaf=1", steps=["normalise"], folds=2, keep_ids=True).model
    assert model.predict(table(x=[1, 2, 1e300])).predicted == ["a", "b", "b"]


class NoNegatives(ZeroR):
    def refuse(self, data):
        if (data.matrix() < 0).any():
            raise workbench.DataError("It cannot take negative numbers.")


@pytest.mark.parametrize("tune", [(), ["steps.1.scale=1,2"]])
def test_a_scheme_is_checked_on_what_the_steps_make(tune):
    signed = table(x=np.linspace(-1, 1, 12), y=list("ab") * 6)
    workbench.classify(signed, NoNegatives(), steps=["normalise"], tune=tune, folds=2, keep_ids=True)
    positive = replace(signed, values=np.abs(signed.values))
    with pytest.raises(workbench.DataError, match="negative"):
        workbench.classify(positive, NoNegatives(), steps=["normalise:start=-1"], tune=tune, folds=2, keep_ids=True)


def test_weights_from_a_step_are_refused_by_name():
    with pytest.raises(workbench.DataError, match="relieff cannot use row weights.*undersample in place of balance"):
        workbench.select(mixed(1), "relieff", steps=["balance"])


def test_a_steps_option_is_tuned():
    tuning = workbench.classify("sample:iris", "nb", steps=["discretise"], tune=["bins=1,5"], folds=2).tuning
    assert tuning.chosen == {"bins": 5}
