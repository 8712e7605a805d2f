import pytest
from helpers import wb

from workbench.schemes import registry
from workbench.schemes.nearest import NEAREST
from workbench.schemes.options import Scheme


@pytest.mark.parametrize(
    "spelling",
    [
        "LogitBoost",
        "logit-boost",
        "logitboost:size=5",
        "meta.LogitBoost",
        "weka.classifiers.meta.LogitBoost",
        "weka.classifiers.meta.LogitBoost -P 100 -I 10",
        "LogitBoost -I 10",
        "bagging:base=LogitBoost",
        "weka.classifiers.meta.Bagging -W weka.classifiers.meta.LogitBoost",
    ],
)
def test_a_missing_scheme_is_named_with_the_nearest(spelling):
    done = wb("classify", "sample:iris", "-c", spelling)
    assert done.status == 2
    assert "WEKA's LogitBoost. The nearest that it has is boost." in " ".join(done.err.split())


def test_list_names_the_nearest_too():
    assert "nearest that it has is j48" in wb("list", "JRip").err


def test_an_unknown_class_gets_one_of_its_family():
    assert "may be knn" in wb("classify", "sample:iris", "-c", "weka.classifiers.lazy.Novel").err


def test_every_stand_in_exists_and_is_needed():
    assert [name for name in NEAREST if registry.matching(name)] == []
    for spelling in set(NEAREST.values()):
        assert isinstance(Scheme.parse(spelling), Scheme)
