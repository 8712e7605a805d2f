"""Any text as LaTeX that needs no package, and how much room it takes."""

import re
import unicodedata
from functools import cache
from itertools import groupby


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
_WIDTHS = {
    "ijl.,:;!'|[]": 3.0,
    " -ft()rsI": 3.9,
    "acez": 4.5,
    "0123456789go/$*{}": 5.0,
    "bdhkpqnuvxy_JS": 5.6,
    "m%": 8.4,
    "MW…—": 11.7,
}


def escaped(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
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


def width_of(text: str) -> float:
    """In points, in 10-point Computer Modern: an estimate that errs on the wide side."""
    return sum(map(_width, text))


@cache
def _width(sign: str) -> float:
    spelling = _spelling(sign)
    if spelling is None:  # its code point, in brackets
        return 50
    if not spelling:
        return 0
    return next((width for signs, width in _WIDTHS.items() if sign in signs), 7.8 if sign.isascii() else 8.4)
