"""Naive Bayes: per-class counts and moments, and the likelihoods that they give."""

import cython
import numpy as np
from cython.cimports.libc.math import erf, erfc, fabs, ldexp, rint, sqrt
from cython.cimports.libc.string import memset

RESCALE = cython.declare(cython.double, 2.0**400)


def fit(
    ranks,
    columns: cython.const[cython.int][::1],
    rows: cython.const[cython.int][::1],
    labels: cython.const[cython.int][::1],
    weights: cython.const[cython.double][::1],
    always_round: cython.bint,
    offsets: cython.const[cython.int][::1],
    tables: cython.double[:, ::1],
    steps: cython.double[::1],
    rounded: cython.uchar[::1],
) -> None:
    """Fill `tables[offsets[j]:]`, a column per class: a row for each label, or the mean and the deviation in steps."""
    codes: cython.const[cython.int][:, ::1] = ranks.codes
    levels: cython.const[cython.double][:, ::1] = ranks.levels
    counts: cython.const[cython.int][::1] = ranks.counts
    arities: cython.const[cython.int][::1] = ranks.arities
    classes = tables.shape[1]
    seen: cython.uchar[::1] = np.empty(codes.shape[1] + 1, np.uint8)
    keys: cython.int[::1] = np.empty(rows.shape[0], np.int32)
    scaled: cython.double[::1] = np.empty(codes.shape[1] + 1)
    sums: cython.double[:, ::1] = np.empty((classes, 4))
    with cython.nogil:
        for j in range(columns.shape[0]):
            column, at = columns[j], offsets[j]
            memset(cython.address(sums[0, 0]), 0, 32 * classes)
            for i in range(rows.shape[0]):
                keys[i] = codes[column, rows[i]]
            if arities[column]:
                for i in range(rows.shape[0]):
                    if keys[i]:
                        tables[at + keys[i] - 1, labels[i]] += weights[i]
                        sums[labels[i], 0] += weights[i]
                for value in range(at, at + arities[column]):
                    for label in range(classes):
                        tables[value, label] = (tables[value, label] + 1) / (sums[label, 0] + arities[column])
                continue
            memset(cython.address(seen[0]), 0, counts[column] + 1)
            for i in range(rows.shape[0]):
                seen[keys[i]] = True
            distinct: cython.Py_ssize_t = 0
            for rank in range(1, counts[column] + 1):
                scaled[distinct] = levels[column, rank]
                distinct += seen[rank]
            step = steps[j] = mean_gap(cython.address(scaled[0]), distinct)
            rounded[j] = always_round or not merges_even_values(cython.address(scaled[0]), distinct, step)
            origin = rint(scaled[distinct // 2] / step) if distinct else 0.0  # keeps the squares small
            for rank in range(1, counts[column] + 1):
                scaled[rank] = (
                    rint(levels[column, rank] / step) if rounded[j] else levels[column, rank] / step
                ) - origin
            for i in range(rows.shape[0]):
                if keys[i]:
                    moments, x = cython.address(sums[labels[i], 0]), scaled[keys[i]]
                    moments[0] += weights[i]
                    moments[1] += weights[i] * x
                    moments[2] += weights[i] * x * x
            for label in range(classes):
                tables[at, label], tables[at + 1, label] = 0, 1.0 / 6
                if sums[label, 0] > 0:
                    mean = sums[label, 1] / sums[label, 0]
                    tables[at, label] = origin + mean
                    tables[at + 1, label] = max(
                        sqrt(fabs(sums[label, 2] - mean * sums[label, 1]) / sums[label, 0]), 1.0 / 6
                    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def mean_gap(values: cython.p_double, count: cython.Py_ssize_t) -> cython.double:
    total: cython.double = 0
    for i in range(1, count):
        total += values[i] - values[i - 1]
    return min(total / (count - 1), 1e308) if count > 1 else 0.01


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def merges_even_values(values: cython.p_double, count: cython.Py_ssize_t, step: cython.double) -> cython.bint:
    merges: cython.bint = False
    for i in range(1, count):
        if fabs(values[i] - values[i - 1] - step) > 1e-6 * step:
            return False
        merges |= rint(values[i] / step) == rint(values[i - 1] / step)
    return merges


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def normal_below(z: cython.double) -> cython.double:
    x = z * 0.7071067811865476
    if fabs(z) < 1:
        return 0.5 + 0.5 * erf(x)
    return 1 - 0.5 * erfc(x) if z > 0 else 0.5 * erfc(-x)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def small_exp(x: cython.double) -> cython.double:
    """exp(x) for x from -8 to 0, in a form that vectorises."""
    r = x * (1.0 / 32)
    tail = 1.0 / 720 + r * (1.0 / 5040 + r * (1.0 / 40320 + r * (1.0 / 362880 + r * (1.0 / 3628800))))
    r = 1 + r * (1 + r * (0.5 + r * (1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r * tail)))))
    r *= r
    r *= r
    r *= r
    r *= r
    return r * r


@cython.final
@cython.cclass
class Likelihoods:
    """Of the rows `x[attribute, row]` under a fitted model."""

    x: cython.const[cython.double][:, ::1]
    priors: cython.const[cython.double][::1]
    offsets: cython.const[cython.int][::1]
    tables: cython.const[cython.double][:, ::1]
    steps: cython.const[cython.double][::1]
    rounded: cython.const[cython.uchar][::1]
    scaled: cython.double[::1]

    def __init__(self, x, priors, offsets, tables, steps, rounded) -> None:
        self.x, self.priors, self.offsets, self.tables, self.steps, self.rounded = (
            x,
            priors,
            offsets,
            tables,
            steps,
            rounded,
        )
        self.scaled = np.empty(x.shape[1])

    def tabulate(self, out: cython.double[:, :, ::1]) -> None:
        """Fill `out[attribute, class, row]`."""
        with cython.nogil:
            for j in range(out.shape[0]):
                self.fill(j, cython.address(out[j, 0, 0]))

    def posterior(self, attributes: cython.const[cython.int][::1], out: cython.double[:, ::1]) -> None:
        """Fill `out[row, class]`, multiplying in attribute order. Exponents are kept apart, so nothing underflows."""
        classes, count = out.shape[1], out.shape[0]
        factors: cython.double[::1] = np.empty(classes * count)
        products: cython.double[::1] = np.repeat(self.priors, count)
        exponents: cython.double[::1] = np.zeros(classes * count)
        with cython.nogil:
            for k in range(attributes.shape[0]):
                self.fill(attributes[k], cython.address(factors[0]))
                for i in range(classes * count):
                    product = products[i] * factors[i]
                    shift: cython.double = (product > RESCALE) - (product < 1 / RESCALE)
                    products[i] = product * (1 / RESCALE if shift > 0 else RESCALE if shift < 0 else 1.0)
                    exponents[i] += shift
            for row in range(count):
                highest = exponents[row]
                for label in range(classes):
                    highest = max(highest, exponents[label * count + row])
                total: cython.double = 0
                for label in range(classes):
                    behind = highest - exponents[label * count + row]
                    out[row, label] = products[label * count + row]
                    if behind:
                        out[row, label] = ldexp(out[row, label], -400 * cython.cast(cython.int, min(behind, 9.0)))
                    total += out[row, label]
                for label in range(classes):
                    out[row, label] /= total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fill(self, j: cython.Py_ssize_t, out: cython.p_double) -> cython.void:
        """`out[class, row]` for one attribute; 1 for a missing value. A step of 0 marks a nominal attribute."""
        count, at, step = self.x.shape[1], self.offsets[j], self.steps[j]
        values, scaled = cython.address(self.x[j, 0]), cython.address(self.scaled[0])
        if step == 0:
            for label in range(self.tables.shape[1]):
                for i in range(count):
                    known: cython.bint = values[i] == values[i]
                    out[label * count + i] = (
                        max(self.tables[at + cython.cast(cython.int, values[i]), label], 1e-75) if known else 1.0
                    )
            return
        rounded = self.rounded[j]
        for i in range(count):
            scaled[i] = rint(values[i] / step) if rounded else values[i] / step
        density = 1 / min(max(step, 1e-30), 1e30)
        for label in range(self.tables.shape[1]):
            mean, width = self.tables[at, label], 1 / self.tables[at + 1, label]
            row = out + label * count
            # A narrow interval near the mean: the density at its middle, corrected by a series.
            w2, height = width * width, 0.3989422804014327 * width * density
            reach = 16.0 if width < 0.1 else -1.0
            for i in range(count):
                z = (scaled[i] - mean) * width
                q = min(z * z, 16.0)
                series = 1 + w2 * (
                    (q - 1) * (1.0 / 24)
                    + w2 * ((q * (q - 6) + 3) * (1.0 / 1920) + w2 * (q * (q * (q - 15) + 45) - 15) * (1.0 / 322560))
                )
                row[i] = height * small_exp(-0.5 * q) * series if z * z < reach else 0.0
            memory = cython.declare(cython.double[64])
            remembered = cython.declare(cython.double[64])
            for slot in range(64):
                remembered[slot] = 0.5 if rounded else 1e300
            for i in range(count):
                if row[i] != 0:
                    continue
                x = scaled[i]
                if x != x:
                    row[i] = 1
                    continue
                slot = cython.cast(cython.longlong, x) & 63 if fabs(x) < 1e15 else 0
                if remembered[slot] != x:  # coarse attributes repeat a few values
                    mass = normal_below((x - mean + 0.5) * width) - normal_below((x - mean - 0.5) * width)
                    remembered[slot], memory[slot] = x, max(mass * density, 1e-75)
                row[i] = memory[slot]


def decide(
    logs: cython.const[cython.double][:, :, ::1],
    base: cython.const[cython.double][:, ::1],
    changes: cython.const[cython.schar][:, ::1],
    out: cython.int[:, ::1],
) -> None:
    """The likeliest class once `changes[subset, attribute]` times `logs[attribute]` is added to `base[class, row]`.

    Adding out of order rounds differently, so where two classes are nearly level the answer is -1.
    """
    classes, count = base.shape[0], base.shape[1]
    scratch: cython.double[:, ::1] = np.empty((4, count))
    changed: cython.int[::1] = np.empty(changes.shape[1] + 1, np.int32)
    with cython.nogil:
        score, best = cython.address(scratch[0, 0]), cython.address(scratch[1, 0])
        second, winner = cython.address(scratch[2, 0]), cython.address(scratch[3, 0])
        for s in range(changes.shape[0]):
            terms: cython.Py_ssize_t = 0
            for j in range(changes.shape[1]):
                changed[terms] = j
                terms += changes[s, j] != 0
            for i in range(count):
                best[i] = second[i] = -1e300
            for label in range(classes):
                for i in range(count):
                    score[i] = base[label, i]
                for k in range(terms):
                    sign: cython.double = changes[s, changed[k]]
                    term = cython.address(logs[changed[k], label, 0])
                    for i in range(count):
                        score[i] += sign * term[i]
                for i in range(count):
                    winner[i] = cython.cast(cython.double, label) if score[i] > best[i] else winner[i]
                    second[i] = max(second[i], min(score[i], best[i]))
                    best[i] = max(best[i], score[i])
            for i in range(count):
                out[s, i] = cython.cast(cython.int, winner[i] if best[i] - second[i] > 1e-8 else -1.0)
