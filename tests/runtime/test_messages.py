from workbench.runtime.errors import DataError, did_you_mean, quoted, some_of
from workbench.runtime.notices import Note

HUGE = "start" + "x" * 160_000 + "end"


def test_a_huge_cell_is_cut_in_the_middle():
    assert quoted("short") == "'short'"
    for said in (quoted(HUGE), some_of([repr(HUGE)]), did_you_mean(HUGE + "s", [HUGE])):
        assert len(said) < 120
        assert "'startx" in said
        assert "xend'" in said


def test_even_a_careless_message_is_cut_and_keeps_its_advice():
    message = f"Line 3: {HUGE!r} is no number. Mend it."
    for said in (str(DataError(message)), Note("stray", message).message):
        assert len(said) <= 1000
        assert said.startswith("Line 3: 'start")
        assert said.endswith("end' is no number. Mend it.")
