"""Reports say how sure their scores are."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import table, wb

import workbench


def noise(seed, rows=60, width=30):
    x = np.random.default_rng(seed).normal(size=(width, rows))
    return table(**{f"x{i}": each for i, each in enumerate(x)}, y=["a", "b"] * (rows // 2))


def test_the_permutation_test_reruns_the_selection():
    def p(data):
        options = {"top": 3, "classifier": "nb", "folds": 3, "permutations": 19}
        return workbench.select(data, "correlation", **options).assessment.permutation.p

    assert p("sample:iris") == 0.05
    assert np.mean([p(noise(seed)) for seed in range(8)]) == pytest.approx(0.5, abs=0.25)


@pytest.mark.parametrize(
    ("options", "effect"),
    [
        ("sample:credit-g -c j48", "no difference"),
        ("sample:soybean -e infogain --top 1 -c nb", "hurt"),
        ("wide.arff -c knn", "helped"),
    ],
)
def test_select_says_whether_selecting_helped(options, effect):
    data = noise(0, 200, 100)
    workbench.write(
        replace(data, values=data.values + 2.5 * np.outer(np.arange(101) == 0, data.values[-1])), "wide.arff"
    )
    done = wb("select", *options.split(), "-o", "report.txt", "--format", "json")
    assert done.json["selecting"] == effect
    assert 0 < done.json["stability_index"] <= 1
    assert effect in " ".join(wb("select", *options.split()).out.split())


def test_many_comparisons_are_corrected_for_except_as_weka():
    schemes = ["nb", "j48", "knn", "oner", "zeror"]
    ours, wekas = (
        workbench.compare("sample:diabetes", schemes, repeats=1, as_weka=each).results[1:] for each in (False, True)
    )
    assert min(each.p_adjusted for each in ours) == pytest.approx(4 * min(each.p for each in ours))
    assert all((each.verdict == "same") == (each.p_adjusted > 0.05) for each in ours)
    assert all(each.p_adjusted == each.p for each in wekas)


@pytest.mark.parametrize(("factor", "is_warned"), [(1, False), (1.1, False), (100, True), (0.01, True)])
def test_predict_warns_of_other_units(factor, is_warned):
    frame = workbench.read("sample:credit-g").to_frame()
    workbench.classify(frame[:800], "logistic", folds=2).model.save("model.wb")
    new = frame[800:].assign(credit_amount=frame.credit_amount[800:] * factor)
    said = [each.message for each in workbench.predict("model.wb", new).warnings if each.code == "out-of-range"]
    assert ["'credit_amount' is" in each for each in said] == ([True] if is_warned else [])
