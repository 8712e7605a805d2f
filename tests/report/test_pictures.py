import os
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from helpers import run, wb
from matplotlib import font_manager


def test_the_users_matplotlib_settings_change_nothing():
    command = ["select", "sample:iris", "-e", "infogain", "--plot"]
    wb(*command, "plain.svg")
    Path("matplotlibrc").write_text("text.usetex: True\nfont.family: Absent\nsavefig.bbox: tight\nnonsense: 1\n")
    done = run(*command, "set.svg", env=os.environ | {"MPLBACKEND": "inline_backend_that_is_absent"})
    assert (done.status, done.err) == (0, "")
    assert Path("set.svg").read_bytes() == Path("plain.svg").read_bytes()


@pytest.fixture
def plot_chinese(saved, monkeypatch):
    def plot(fonts):
        monkeypatch.setattr(font_manager, "findSystemFonts", lambda: fonts)
        data = saved("长,y\n" + "1,a\n2,b\n3,a\n3,b\n" * 5)
        return wb("select", data, "-e", "infogain", "--plot", "plot.svg").err, Path("plot.svg").read_text("utf-8")

    return plot


def test_a_character_that_no_font_has_is_named(plot_chinese):
    assert "No font here has 长" in plot_chinese([])[0]


def test_an_installed_font_that_has_it_is_used(plot_chinese, saved, tmp_path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 700))
    pen.lineTo((900, 0))
    pen.closePath()
    glyph, font = pen.glyph(), FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "long"])
    font.setupCharacterMap({ord("长"): "long"})
    font.setupGlyf({".notdef": glyph, "long": glyph})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "long": (1000, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "OneGlyph", "styleName": "Regular", "psName": "OneGlyph"})
    font.setupOS2()
    font.setupPost()
    font.save("one.ttf")
    said, drawn = plot_chinese([saved("no font", "damaged.ttf"), str(tmp_path / "one.ttf")])
    assert (said, "OneGlyph-" in drawn) == ("", True)
