import pytest

from workbench import UsageError
from workbench.classifiers.bagging import Bagging
from workbench.classifiers.base import Classifier
from workbench.classifiers.knn import Knn
from workbench.classifiers.trees.j48 import J48
from workbench.schemes.options import Scheme
from workbench.searches.bestfirst import BestFirst


def test_names_ignore_case_hyphens_and_underscores():
    assert Classifier.parse("I-B_k:K=3,Weighting=INVERSE") == Knn(k=3, weighting="inverse")
    assert Classifier.parse("J48:min-leaf=4") == J48(min_leaf=4)


def test_schemes_nest():
    assert Classifier.parse("bagging:base=(j48:prune=false),size=50") == Bagging(base=J48(prune=False), size=50)
    assert Classifier.parse("vote:members=j48+(knn:k=3)").members == (J48(), Knn(k=3))


@pytest.mark.parametrize("name", ["a+b", "x,y", "size (cm", "O'Brien", 'say "hi"', "a=b", " padded ", "none", "'"])
def test_any_name_survives_a_round_trip(name):
    search = BestFirst(start=(name, "plain"))
    assert Scheme.parse(str(search)).start == (name, "plain")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("j84", "Did you mean 'j48'"),
        ("cfs", "another kind of scheme: evaluator"),
        ("knn:kk=3", "Did you mean 'k'"),
        ("knn:k=0", "k must be a whole number from 1"),
        ("knn:k=2.5", "whole number"),
        ("knn:k", "needs a value"),
        ("knn:k=1,k=2", "set twice"),
        ("j48:confidence=nan", "confidence must be"),
        ("bagging:base=(j48", "parentheses"),
        ("bagging:base=(" * 30 + "j48" + ")" * 30, "nested 20 deep"),
        ("vote:rule=veto", "name a class"),
    ],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(UsageError, match=message):
        Classifier.parse(text)


@pytest.mark.parametrize("label", ["none", "None"])
def test_a_label_can_be_called_none(label):
    vote = Classifier.parse(f"vote:rule=veto,label='{label}'").as_weka()
    assert Classifier.parse(str(vote)).label == label
