"""What `import workbench` offers."""

import pickle

import pytest
from helpers import wb

import workbench
from workbench.runtime import threads
from workbench.schemes.registry import SCHEMES


def test_every_scheme_is_there_by_the_name_of_its_class():
    for entry in SCHEMES:
        assert getattr(workbench, entry.load().__name__) is entry.load()
    assert all(hasattr(workbench, name) for name in dir(workbench))
    assert pickle.loads(pickle.dumps(workbench.select)) is workbench.select


@pytest.mark.parametrize(
    ("function", "keyword", "hint"),
    [
        ("select", "clasifier", "Did you mean 'classifier'"),
        ("classify", "n_jobs", "Did you mean 'jobs'"),
        ("compare", "random_state", "Did you mean 'seed'"),
        ("read", "seperator", "Did you mean 'separator'"),
        ("forest", "y", "one pair"),
    ],
)
def test_a_mistyped_keyword(function, keyword, hint):
    with pytest.raises(TypeError, match=f"{function}.. has no keyword '{keyword}'.*{hint}"):
        getattr(workbench, function)("absent.csv", **{keyword: 1})


def test_a_mistyped_option():
    with pytest.raises(TypeError, match="Did you mean 'min_leaf'"):
        workbench.J48(min_lef=3)


def test_negative_jobs_count_back_from_all_cores(monkeypatch):
    monkeypatch.setattr(threads, "usable_cores", lambda: 8)
    for jobs, expected in {-1: 8, -2: 7, -20: 1}.items():
        with threads.using(jobs):
            assert threads.available() == expected
    assert [wb("classify", "sample:iris", "--jobs", jobs).status for jobs in (-1, 0)] == [0, 2]
