"""Reports as LaTeX for `\\input`. It needs no package, and pdflatex accepts it whatever characters the names hold."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from workbench.report.document import Block, Cell, Report, text_of


def _commands(signs: str, names: str, form: str) -> dict[str, str]:
    return {sign: form % name for sign, name in zip(signs, names.split(), strict=True)}


_TEXT, _MATHS = r"\%s{}", r"$\%s$"
_SPELLINGS = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # or the \\ before them would take them as its own
    **_commands("\\~^`", "textbackslash textasciitilde textasciicircum textasciigrave", _TEXT),
    **_commands("<>|–—…", "textless textgreater textbar textendash textemdash dots", _TEXT),
    **_commands("‘’“”", "textquoteleft textquoteright textquotedblleft textquotedblright", _TEXT),
    **_commands("¡¿£€¥¢", "textexclamdown textquestiondown pounds texteuro textyen textcent", _TEXT),
    **_commands("§©®™‰", "S copyright textregistered texttrademark textperthousand", _TEXT),
    **_commands("ßæÆœŒøØłŁı", "ss ae AE oe OE o O l L i", _TEXT),
    **_commands("αβγδεζηθικλμ", "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu", _MATHS),
    **_commands("νξπρςστυφχψω", "nu xi pi rho varsigma sigma tau upsilon varphi chi psi omega", _MATHS),
    **_commands("ΓΔΘΛΞΠΣΥΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega", _MATHS),
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),  # Greek that TeX sets in Latin letters
    **_commands("±×÷·√∞∂∆µ", "pm times div cdot surd infty partial Delta mu", _MATHS),
    **_commands("≤≥≠≈∈←→↑↓", "leq geq neq approx in leftarrow rightarrow uparrow downarrow", _MATHS),
    **_commands("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0 1 2 3 4 5 6 7 8 9 + -", "$^{%s}$"),
    **_commands("₀₁₂₃₄₅₆₇₈₉", "0 1 2 3 4 5 6 7 8 9", "$_{%s}$"),
    **dict.fromkeys("▁▂▃▄▅▆▇█", ""),  # a histogram, for terminals
    '"': r"\texttt{\char34}",
    "−": "$-$",
    "°": r"$^\circ$",
    "\xa0": "~",
}
# The combining accents that LaTeX's default font encoding has, and their commands.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)


def render(report: Report) -> str:
    return "\n\n".join(map(_block, report.blocks_with(report.warnings))) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, str):
        return "% " + text_of(block)
    table = block.without_bars()
    columns = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.header))) or "l"
    lines = [_block(text) for text in (table.title, table.note) if text]
    lines += [rf"\begin{{tabular}}{{{columns}}}", r"\hline"]
    if table.header:
        lines += [_row(table.header), r"\hline"]
    lines += [*map(_row, table.rows), r"\hline", r"\end{tabular}"]
    return "\n".join(lines)


def _row(cells: Sequence[Cell]) -> str:
    return " & ".join(map(_escaped, cells)) + r" \\"


def _escaped(cell: Cell) -> str:
    text = unicodedata.normalize("NFC", text_of(cell))
    parts = []
    for is_unknown, signs in groupby(text, lambda sign: _spelling(sign) is None):
        run = "".join(signs)
        parts.append(_by_engine(run) if is_unknown else "".join(_spelling(sign) or "" for sign in run))
    return re.sub(r"-(?=-)", "-{}", "".join(parts))  # two hyphens would make a dash


@cache
def _spelling(sign: str) -> str | None:
    if sign in _SPELLINGS:
        return _SPELLINGS[sign]
    if sign.isascii():
        return sign
    decomposed = unicodedata.normalize("NFD", sign)
    letter, accent = decomposed[0], decomposed[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return rf"\{_ACCENTS[accent]}{{{letter}}}"
    return None


def _by_engine(text: str) -> str:
    """XeLaTeX and LuaLaTeX, which define `\\Umathchar`, get the text itself. pdflatex gets its code points."""
    codes = " ".join(f"U+{ord(sign):04X}" for sign in text)
    return rf"{{\ifdefined\Umathchar {text}\else[{codes}]\fi}}"
