"""--config."""

import pytest
from helpers import wb

CONFIG = """
data = "sample:credit-g"
classifier = "nb"
evaluator = "infogain"
top = 3
folds = 3
ignore = ["checking_status", "duration"]
step = "impute"
plain_folds = true
as-weka = false
format = "json"

[cost]
bad = 5
"""
TYPED = """sample:credit-g -c nb -e infogain --top 3 --folds 3 --ignore checking_status --ignore duration --step impute
--plain-folds --format json --cost bad=5"""


def test_options_count_as_if_typed(saved):
    assert wb("classify", "--config", saved(CONFIG, "run.toml")).json == wb("classify", *TYPED.split()).json


def test_the_command_line_wins(saved):
    config = saved('data = "absent.csv"\nclassifier = ["j48", "oner"]\nrepeats = 1\nfolds = 5', "run.toml")
    typed = ["sample:iris", "-c", "nb", "--folds", 2, "--format", "json"]
    assert wb("compare", *typed, "--config", config).json == wb("compare", *typed, "--repeats", 1).json


@pytest.mark.parametrize("line", ["header = false", "no-header = true"])
def test_a_switch_with_two_flags(saved, line):
    table = saved("size,kind\n1,a\n2,b\n")
    config = saved(f'data = "{table}"\n{line}\nmissing = -999\nrepair = false', "run.toml")
    assert wb("inspect", "--config", config) == wb("inspect", table, "--no-header", "--missing", -999, "--no-repair")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("clasifier = 'nb'", "'clasifier' is no option of this command. Did you mean 'classifier'?"),
        ("folds = 2.5", "'folds' in run.toml"),
        ("folds = [2, 3]", "'folds' takes one value"),
        ("as-weka = 'no'", "must be true or false"),
        ("class = 'a'\ntarget = 'b'", "are the same option"),
        ("config = 'run.toml'", "'config' is no option"),
        ("ignore = [[1]]", "nested too deeply"),
        ("folds: 3", "is not TOML"),
        (b"\xff", "is not TOML"),
    ],
)
def test_mistakes(saved, content, message):
    refused = wb("classify", "sample:iris", "--config", saved(content, "run.toml"))
    assert (refused.status, message in refused.err) == (2, True), refused.err
