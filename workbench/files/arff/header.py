"""The declarations above an ARFF file's `@data`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workbench.data.dataset import Attribute, Spelling
from workbench.files import dates
from workbench.files.arff.tokens import tokens, unquote
from workbench.files.numbers import parse_number
from workbench.files.source import Source, stem
from workbench.runtime.errors import did_you_mean, quoted
from workbench.runtime.records import record

MEKA_OPTION = re.compile(r"^([^:]*:(?: *-[\w-]+ [^\s]+)*?) *-C (-?\d{1,9})\b")
_PLAIN_NUMERIC = re.compile(r"@attribute[ \t]+([\w.-]+)[ \t]+(?:numeric|real|integer) *", re.IGNORECASE).fullmatch
_DATA = rb"[^\S\n]*(?i:@data)\b.*\n"
_NUMERIC_TYPES = ("numeric", "real", "integer")
_TYPES = (*_NUMERIC_TYPES, "string", "date")


@record
class Header:
    relation: str
    attributes: list[Attribute]
    comments: tuple[str, ...]
    """Those above `@relation`."""
    end: int
    """The offset of the line after `@data`."""
    inputs: list[str]
    """KEEL's files list their predictors; `outputs` are their classes."""
    outputs: list[str]


def read_header(source: Source, spelling: Spelling) -> Header:
    # A pattern that starts with a plain byte is searched for much more quickly.
    data = re.match(_DATA, source.text) or re.search(b"\n" + _DATA, source.text)
    lines = source.text[: data.end() if data else None].decode().split("\n")[:-1]
    relation, comments = None, []
    attributes: dict[str, Attribute] = {}
    roles: dict[str, list[str]] = {"@input": [], "@output": []}
    for number, line in enumerate(lines, 1):
        if (plain := _PLAIN_NUMERIC(line)) and plain[1] not in attributes:  # wide files have little else
            attributes[plain[1]] = Attribute(plain[1], spelling=spelling)
            continue
        try:
            words = _words(line)
            keyword = words[0].lower() if words else ""
            if keyword == "@attribute":
                attribute = _declared(words[1:], spelling)
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    raise ValueError(f"the attribute {attribute.name!r} is declared twice. Rename one of them.")
            elif keyword == "@relation" and relation is None:
                relation = " ".join(unquote(words[1:]))
            elif keyword.removesuffix("s") in roles:
                roles[keyword.removesuffix("s")] += unquote(words[1:])
            elif keyword == "@data":
                if len(words) > 1 or not attributes:
                    raise ValueError("@data must stand on a line of its own, below at least one @attribute.")
            elif keyword:
                raise ValueError(f"expected @attribute or @data, but found {quoted(words[0])}. Comments start with %.")
            elif relation is None and "%" in line:
                comments.append(line.partition("%")[2].removeprefix(" ").rstrip())
        except ValueError as error:
            raise source.error(number, str(error)) from None
    if not data:
        raise source.error(
            len(lines), "the file ends without @data. Put that line between the attributes and the rows."
        )
    inputs, outputs = ([name for name in names if name in attributes] for names in roles.values())
    return Header(
        relation or stem(source.name), list(attributes.values()), tuple(comments), data.end(), inputs, outputs
    )


def _words(line: str) -> list[str]:
    try:
        return tokens(line)
    except ValueError:
        if line.lstrip().lower().startswith("@relation"):  # an open quote does no harm in the title
            return tokens(re.sub("['\"]", "", line))
        raise


def _declared(words: list[str], spelling: Spelling) -> Attribute:
    if len(words) < 2 or words[0] in "{}":
        raise ValueError("an attribute needs a name and a type, as in: @attribute height numeric")
    name = unquote(words[:1])[0]
    kind, rest = words[1].lower().partition("[")[0], words[2:]
    if kind in _NUMERIC_TYPES:
        attribute = Attribute(name, spelling=spelling)  # a range may follow; like WEKA, we do not hold the values to it
    elif kind == "{":
        if "}" not in rest or "{" in rest[: rest.index("}")]:
            raise ValueError(f"the values of {name!r} must stand on one line, between {{ and }}.")
        labels, rest = unquote(rest[: rest.index("}")]), rest[rest.index("}") + 1 :]
        if len(set(labels)) < len(labels):
            repeated, _ = Counter(labels).most_common(1)[0]
            raise ValueError(f"{name!r} lists the value {quoted(repeated)} twice. Remove one.")
        attribute = Attribute(name, "nominal", tuple(labels), spelling=spelling)
    elif kind == "string":
        attribute = Attribute(name, "string", spelling=spelling)
    elif kind == "date":
        pattern = " ".join(unquote(rest[: rest.index("{")] if "{" in rest else rest))
        attribute = Attribute(name, "date", date_format=pattern or dates.ISO, spelling=spelling)
    elif kind == "relational":
        raise ValueError(f"{name!r} is relational, which wb does not read. Flatten it to one row for each example.")
    else:
        advice = did_you_mean(kind, _TYPES) or " Use numeric, string, date or {a,b}, and quote a name that has blanks."
        raise ValueError(f"{name!r} has the unknown type {quoted(words[1])}.{advice}")
    if len(rest) > 2 and rest[-3] == "{" and rest[-1] == "}":
        attribute = replace(attribute, weight=parse_weight(rest[-2]))
    return attribute


def parse_weight(word: str) -> float:
    weight = parse_number(word)
    if weight is None or not 0 <= weight < float("inf"):
        raise ValueError(f"the weight {quoted(word)} is not a number from 0 up.")
    return weight


def meka_labels(relation: str, attributes: Sequence[Attribute]) -> list[str]:
    """MEKA's `name: -C 6` makes the first six attributes labels, and `-C -6` the last six."""
    if not (match := MEKA_OPTION.search(relation)) or abs(count := int(match[2])) >= len(attributes):
        return []
    labels = attributes[:count] if count >= 0 else attributes[count:]
    return [each.name for each in labels] if all(each.kind == "nominal" for each in labels) else []
