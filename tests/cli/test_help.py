import re

from helpers import wb


def test_help_puts_the_common_options_first():
    common, *others = re.split(r"\n\n[A-Z][a-z ]+:\n", wb("classify", "--help").out)[1:]
    assert all(flag in common for flag in ("--classifier", "--class ", "--save", "--output"))
    assert len(re.findall(r"^  -", common, re.MULTILINE)) < 15
    assert ["--sheet" in each for each in others] == [False, False, False, False, True, False]
