import pytest
from helpers import examples, sample

from workbench.evaluators.base import Evaluator


def test_a_table_by_hand():
    """n (ad − bc)² over the product of the margins."""
    data = examples(a=list("xxxxyyyyyy"), same=list("uuuuuuuuuu"), y=list("pppqpqqqqq"))
    assert Evaluator.parse("chisquared").scores(data) == pytest.approx([10 * (3 * 5 - 1) ** 2 / (4 * 6 * 4 * 6), 0])


@pytest.mark.parametrize(
    ("name", "flags", "wekas"),
    [
        ("iris", "", {1: 126.413, 2: 70.64, 3: 268.419, 4: 266.908}),
        ("labor", "", {2: 22.9433, 3: 15.0643, 11: 12.9926, 14: 9.7294, 16: 9.4777}),
        ("labor", "-M", {7: 31.608041, 2: 23.903177, 16: 17.68027}),
    ],
)
def test_wekas_scores(name, flags, wekas):
    scores = Evaluator.parse(f"weka.attributeSelection.ChiSquaredAttributeEval {flags}").scores(sample(name))
    assert {index: scores[index - 1] for index in wekas} == pytest.approx(wekas, abs=5e-4)
