"""Write a generated table of words or postcodes: python sparse_tables.py FILE

The file's stem says which: postcodes, texts, or words (20,000 rows of 200,000 sparse counts).
"""

import sys
from pathlib import Path

import numpy as np

random = np.random.default_rng(2027)


def documents(rows: int, width: int, length: int, classes: int) -> list[tuple[np.ndarray, int]]:
    """Words follow Zipf's law, and each class favours 300 of them."""
    rates = np.tile(1 / np.arange(10, width + 10), (classes, 1))
    for rate in rates:
        rate[random.choice(10_000, 300, replace=False)] *= 4
    bounds = np.cumsum(rates / rates.sum(axis=1, keepdims=True), axis=1)[:, :-1]
    return [
        (np.searchsorted(bounds[label], random.random(length)), label) for label in random.integers(classes, size=rows)
    ]


def words(width: int = 200_000, classes: int = 10) -> list[str]:
    lines = ["@relation words", *(f"@attribute w{j} numeric" for j in range(width))]
    lines += ["@attribute class {" + ",".join(f"c{label}" for label in range(classes)) + "}", "@data"]
    for found, label in documents(20_000, width, 62, classes):
        cells = "".join(f"{word} {count}," for word, count in zip(*np.unique(found, return_counts=True), strict=True))
        lines.append(f"{{{cells}{width} c{label}}}")
    return lines


def texts(width: int = 50_000) -> list[str]:
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    spelt = np.array(["".join(random.choice(letters, random.integers(3, 10))) for _ in range(width)])
    rows = documents(10_000, width, 100, 4)
    return ["text,class", *(f"{' '.join(spelt[found]).capitalize()}.,c{label}" for found, label in rows)]


def postcodes(rows: int = 50_000, count: int = 5000) -> list[str]:
    x, codes = random.normal(size=(rows, 10)).round(3), random.integers(count, size=rows)
    is_yes = x @ random.normal(size=10) / 2 + random.normal(size=count)[codes] + random.logistic(size=rows) > 0
    header = ",".join([*(f"x{j}" for j in range(10)), "postcode", "class"])
    return [
        header,
        *(
            f"{','.join(map(str, numbers))},AB{code // 26} {chr(65 + code % 26)},{'yes' if yes else 'no'}"
            for numbers, code, yes in zip(x.tolist(), codes.tolist(), is_yes.tolist(), strict=True)
        ),
    ]


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text("\n".join({"words": words, "texts": texts, "postcodes": postcodes}[path.stem]()) + "\n")
