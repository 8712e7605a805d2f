"""Write a generated table: python tables.py FILE ROWS NUMERIC NOMINAL CLASSES [TRAIT...]

A few hidden factors decide the class, and a third of the columns echo them. No classes means a numeric class. The
traits are gaps (5% of the cells), holes (half), coarse (16 levels), bits (2), zeros (most cells), sparse (ARFF's sparse
rows), dates, quotes, labels (hundreds) and clusters (equally many rows around each class's own centre).
"""

import sys
from pathlib import Path

import numpy as np

import workbench
from workbench import Attribute, Dataset


def generate(rows: int, numeric: int, nominal: int, classes: int, traits: list[str]) -> Dataset:
    random = np.random.default_rng(2027)
    factors = random.normal(size=(6, rows))
    x = random.normal(size=(numeric + nominal, rows))
    for column in random.permutation(len(x))[: max(12, min(len(x) // 3, 300))]:
        x[column] += random.uniform(1, 3) * factors[column % 6]
    scores = random.normal(size=(max(classes, 1), 6)) @ factors
    scores += random.normal(size=scores.shape) / 2
    if "clusters" in traits:
        members = random.permutation(rows) % classes
        scores = members == np.arange(classes)[:, None]
        x = random.normal(size=x.shape) + random.normal(size=(len(x), classes))[:, members]
    if "bits" in traits:
        x = np.asarray(x > 0, float)
    x[:numeric] = np.clip(x[:numeric] * 1.5, -8, 7).round() if "coarse" in traits else x[:numeric].round(4)
    if {"zeros", "sparse"} & set(traits):
        x[:numeric] = np.maximum(x[:numeric] - (2.5 if "sparse" in traits else 1), 0).round(2)
    count = 300 if "labels" in traits else 5
    x[numeric:] = np.clip((x[numeric:] / 6 + 0.5) * count, 0, count - 1) // 1
    if {"gaps", "holes"} & set(traits):
        x[random.random(x.shape) < (0.5 if "holes" in traits else 0.05)] = np.nan
    labels = tuple(f'kind {i}, "so-called"' if "quotes" in traits else f"v{i}" for i in range(count))
    attributes = [Attribute(f"x{i}") if i < numeric else Attribute(f"x{i}", "nominal", labels) for i in range(len(x))]
    if "dates" in traits:
        x[:numeric] = 1.5e12 + 1000 * random.integers(3 * 10**8, size=(numeric, rows))
        attributes[:numeric] = [Attribute(f"x{i}", "date") for i in range(numeric)]
    target = Attribute("y", "nominal", tuple(f"c{i}" for i in range(classes))) if classes else Attribute("y")
    y = scores.argmax(axis=0) if classes else scores[0].round(4)
    return Dataset("generated", (*attributes, target), np.vstack([x, y]), np.ones(rows))


def make_sparse(path: Path) -> None:
    header, _, body = path.read_text().partition("@data\n")
    rows = (",".join(f"{i} {cell}" for i, cell in enumerate(line.split(",")) if cell != "0") for line in body.split())
    path.write_text(header + "@data\n" + "".join(f"{{{row}}}\n" for row in rows))


if __name__ == "__main__":
    name, rows, numeric, nominal, classes, *traits = sys.argv[1:]
    workbench.write(generate(int(rows), int(numeric), int(nominal), int(classes), traits), name)
    if "sparse" in traits:
        make_sparse(Path(name))
