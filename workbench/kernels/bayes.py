"""Naive Bayes: per-class counts and moments, and the likelihoods that they give."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, M_SQRT1_2, NAN, erf, erfc, fabs, ldexp, log, rint, sqrt
from cython.cimports.libc.string import memset
from cython.cimports.workbench.kernels.bayes import CACHE_SIZE
from cython.cimports.workbench.kernels.sparse import Condenser

# WEKA's conventions.
LEAST_DEVIATION = cython.declare(cython.double, 1.0 / 6)  # in steps
DEFAULT_STEP = cython.declare(cython.double, 0.01)  # for an attribute with no two values
LEAST_LIKELIHOOD = cython.declare(cython.double, 1e-75)

LARGEST_STEP = cython.declare(cython.double, 1e308)  # the gaps can add up to infinity
EVEN = cython.declare(cython.double, 1e-6)  # gaps within this share of their mean count as equal
LEVEL = cython.declare(cython.double, 1e-8)  # log-likelihoods this close may change places with the order of adding

# A product is kept between 1 / RESCALE and RESCALE. One more factor, whose step is held between the two limits,
# cannot take it out of a double's range.
RESCALE_BITS = cython.declare(cython.int, 400)
RESCALE = cython.declare(cython.double, ldexp(1, RESCALE_BITS))
LOWEST_STEP = cython.declare(cython.double, 1e-30)
HIGHEST_STEP = cython.declare(cython.double, 1e30)
MOST_RESCALES = cython.declare(cython.double, 9)  # a class that is further behind has probability 0 all the same

# The series for an interval's probability holds for intervals narrower than SERIES_WIDTH deviations, whose squared
# distance from the mean, in deviations, is below SERIES_REACH.
SERIES_WIDTH = cython.declare(cython.double, 0.1)
SERIES_REACH = cython.declare(cython.double, 16)
NORMAL_PEAK = cython.declare(cython.double, 0.3989422804014327)  # 1 / √(2π)


@cython.final
@cython.cclass
class Fitter:
    """Fills `tables[offsets[j]:]`, a column per class: a row for each label, or the mean and the deviation in steps."""

    always_round: cython.bint
    offsets: cython.const[cython.int][::1]
    tables: cython.double[:, ::1]
    steps: cython.double[::1]
    rounded: cython.uchar[::1]
    seen: cython.uchar[::1]
    scaled: cython.double[::1]
    sums: cython.double[:, ::1]  # of the weights, times 1, x and x²

    # The rows of the column in hand.
    count: cython.Py_ssize_t
    codes: cython.p_const_int
    labels: cython.p_const_int
    weights: cython.p_const_double

    def __init__(self, most_values: int, always_round: bool, offsets, tables, steps, rounded) -> None:
        self.always_round, self.offsets = always_round, offsets
        self.tables, self.steps, self.rounded = tables, steps, rounded
        self.seen, self.scaled = np.empty(most_values + 1, np.uint8), np.empty(most_values + 1)
        self.sums = np.empty((tables.shape[1], 3))

    def dense(
        self,
        ranks,
        columns: cython.const[cython.int][::1],
        rows: cython.const[cython.int][::1],
        labels: cython.const[cython.int][::1],
        weights: cython.const[cython.double][::1],
    ) -> None:
        codes: cython.const[cython.int][:, ::1] = ranks.codes
        levels: cython.const[cython.double][:, ::1] = ranks.levels
        counts: cython.const[cython.int][::1] = ranks.counts
        arities: cython.const[cython.int][::1] = ranks.arities
        keys: cython.int[::1] = np.empty(rows.shape[0], np.int32)
        self.count, self.codes = rows.shape[0], cython.address(keys[0])
        self.labels, self.weights = cython.address(labels[0]), cython.address(weights[0])
        with cython.nogil:
            for j in range(columns.shape[0]):
                column = columns[j]
                for i in range(rows.shape[0]):
                    keys[i] = codes[column, rows[i]]
                if arities[column]:
                    self.fit_labels(j, arities[column])
                else:
                    self.fit_numbers(j, cython.address(levels[column, 0]), counts[column])

    def sparse(self, table: Condenser) -> None:
        self.codes, self.labels = cython.address(table.codes[0]), cython.address(table.labels[0])
        self.weights = cython.address(table.weights[0])
        with cython.nogil:
            for j in range(self.steps.shape[0]):
                table.load(j)
                self.count = table.count
                if table.arities[j]:
                    self.fit_labels(j, table.arities[j])
                else:
                    self.fit_numbers(j, cython.address(table.levels[0]), table.highest)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fit_labels(self, j: cython.Py_ssize_t, arity: cython.int) -> cython.void:
        codes, labels, weights, classes = self.codes, self.labels, self.weights, self.tables.shape[1]
        table, sums = cython.address(self.tables[self.offsets[j], 0]), cython.address(self.sums[0, 0])
        memset(sums, 0, cython.sizeof(cython.double) * classes)
        for i in range(self.count):
            if codes[i]:
                table[(codes[i] - 1) * classes + labels[i]] += weights[i]
                sums[labels[i]] += weights[i]
        for value in range(arity):
            for label in range(classes):
                table[value * classes + label] = (table[value * classes + label] + 1) / (sums[label] + arity)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fit_numbers(self, j: cython.Py_ssize_t, levels: cython.p_const_double, highest: cython.int) -> cython.void:
        codes, labels, weights, classes = self.codes, self.labels, self.weights, self.tables.shape[1]
        seen, scaled = cython.address(self.seen[0]), cython.address(self.scaled[0])
        count, at, sums = self.count, self.offsets[j], cython.address(self.sums[0, 0])
        memset(sums, 0, 3 * cython.sizeof(cython.double) * classes)
        memset(seen, 0, highest + 1)
        for i in range(count):
            seen[codes[i]] = True
        distinct: cython.Py_ssize_t = 0
        for rank in range(1, highest + 1):
            scaled[distinct] = levels[rank]
            distinct += seen[rank]
        step = self.steps[j] = mean_gap(scaled, distinct)
        rounded: cython.bint = self.always_round or not merges_even_values(scaled, distinct, step)
        self.rounded[j] = rounded
        origin = rint(scaled[distinct // 2] / step) if distinct else 0.0  # keeps the squares small
        for rank in range(1, highest + 1):
            scaled[rank] = in_steps(levels[rank], step, rounded) - origin
        for i in range(count):
            if codes[i]:
                moments, x = sums + 3 * labels[i], scaled[codes[i]]
                moments[0] += weights[i]
                moments[1] += weights[i] * x
                moments[2] += weights[i] * x * x
        for label in range(classes):
            moments = sums + 3 * label
            self.tables[at, label], self.tables[at + 1, label] = 0, LEAST_DEVIATION
            if moments[0] > 0:
                mean = moments[1] / moments[0]
                self.tables[at, label] = origin + mean
                variance = fabs(moments[2] - mean * moments[1]) / moments[0]
                self.tables[at + 1, label] = max(sqrt(variance), LEAST_DEVIATION)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def in_steps(value: cython.double, step: cython.double, rounded: cython.bint) -> cython.double:
    return rint(value / step) if rounded else value / step


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def mean_gap(values: cython.p_double, count: cython.Py_ssize_t) -> cython.double:
    total: cython.double = 0
    for i in range(1, count):
        total += values[i] - values[i - 1]
    return min(total / (count - 1), LARGEST_STEP) if count > 1 else DEFAULT_STEP


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def merges_even_values(values: cython.p_double, count: cython.Py_ssize_t, step: cython.double) -> cython.bint:
    merges: cython.bint = False
    for i in range(1, count):
        if fabs(values[i] - values[i - 1] - step) > EVEN * step:
            return False
        merges |= rint(values[i] / step) == rint(values[i - 1] / step)
    return merges


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def normal_below(z: cython.double) -> cython.double:
    x = z * M_SQRT1_2
    if fabs(z) < 1:
        return 0.5 + 0.5 * erf(x)
    return 1 - 0.5 * erfc(x) if z > 0 else 0.5 * erfc(-x)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def small_exp(x: cython.double) -> cython.double:
    """exp(x) for x from −SERIES_REACH / 2 to 0, in a form that vectorises: Taylor's series at x/32, squared 5 times."""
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
    """Of up to `capacity` rows under a fitted model. Dense ones come as `x[attribute, row]`."""

    priors: cython.const[cython.double][::1]
    offsets: cython.const[cython.int][::1]
    tables: cython.const[cython.double][:, ::1]
    steps: cython.const[cython.double][::1]
    rounded: cython.const[cython.uchar][::1]
    scaled: cython.double[::1]

    def __init__(self, capacity: int, priors, offsets, tables, steps, rounded) -> None:
        self.priors, self.offsets = priors, offsets
        self.tables, self.steps, self.rounded = tables, steps, rounded
        self.scaled = np.empty(capacity + 1)

    def tabulate(self, x: cython.const[cython.double][:, ::1], out: cython.double[:, :, ::1]) -> None:
        """Fill `out[attribute, class, row]`."""
        with cython.nogil:
            for j in range(out.shape[0]):
                self.fill(j, cython.address(x[j, 0]), x.shape[1], cython.address(out[j, 0, 0]))

    def sparse_scores(self, table) -> np.ndarray:
        """`[row, class]`: the logarithm of prior times likelihood. Each cell corrects that of a row of zeros."""
        starts: cython.const[cython.longlong][::1] = table.starts
        rows: cython.const[cython.int][::1] = table.rows
        numbers: cython.const[cython.double][::1] = table.numbers
        classes = self.priors.shape[0]
        values: cython.double[::1] = np.zeros(table.length + 1)  # a 0, then a column's cells
        factors: cython.double[::1] = np.empty(classes * (table.length + 1))
        of_zeros: cython.double[::1] = np.log(self.priors)
        out: cython.double[:, ::1] = np.zeros((table.length, classes))
        with cython.nogil:
            for j in range(starts.shape[0] - 1):
                size = starts[j + 1] - starts[j]
                for i in range(size):
                    values[i + 1] = numbers[starts[j] + i]
                self.fill(j, cython.address(values[0]), size + 1, cython.address(factors[0]))
                for label in range(classes):
                    own = cython.address(factors[label * (size + 1)])
                    of_zeros[label] += log(own[0])
                    for i in range(size):
                        out[rows[starts[j] + i], label] += log(own[i + 1] / own[0])
        return out.base + of_zeros.base

    def posterior(
        self,
        x: cython.const[cython.double][:, ::1],
        attributes: cython.const[cython.int][::1],
        out: cython.double[:, ::1],
    ) -> None:
        """Fill `out[row, class]`, multiplying in attribute order. Exponents are kept apart, so nothing underflows."""
        classes, count = out.shape[1], out.shape[0]
        factors: cython.double[::1] = np.empty(classes * count)
        products: cython.double[::1] = np.repeat(self.priors, count)
        exponents: cython.double[::1] = np.zeros(classes * count)
        up, down = RESCALE, 1 / RESCALE
        with cython.nogil:
            for k in range(attributes.shape[0]):
                self.fill(attributes[k], cython.address(x[attributes[k], 0]), count, cython.address(factors[0]))
                for i in range(classes * count):
                    product = products[i] * factors[i]
                    shift: cython.double = (product > up) - (product < down)
                    products[i] = product * (down if shift > 0 else up if shift < 0 else 1.0)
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
                        rescales = cython.cast(cython.int, min(behind, MOST_RESCALES))
                        out[row, label] = ldexp(out[row, label], -RESCALE_BITS * rescales)
                    total += out[row, label]
                for label in range(classes):
                    out[row, label] /= total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fill(
        self, j: cython.Py_ssize_t, values: cython.p_const_double, count: cython.Py_ssize_t, out: cython.p_double
    ) -> cython.void:
        """`out[class, row]` for one attribute; 1 for a missing value. A step of 0 marks a nominal attribute."""
        at, step, scaled = self.offsets[j], self.steps[j], cython.address(self.scaled[0])
        if step == 0:
            for label in range(self.tables.shape[1]):
                row = out + label * count
                for i in range(count):
                    if values[i] == values[i]:
                        row[i] = max(self.tables[at + cython.cast(cython.int, values[i]), label], LEAST_LIKELIHOOD)
                    else:
                        row[i] = 1
            return
        rounded = self.rounded[j]
        for i in range(count):
            scaled[i] = in_steps(values[i], step, rounded)
        density = 1 / min(max(step, LOWEST_STEP), HIGHEST_STEP)
        for label in range(self.tables.shape[1]):
            mean, width = self.tables[at, label], 1 / self.tables[at + 1, label]
            fill_by_series(scaled, count, mean, width, density, out + label * count)
            fill_the_rest(scaled, count, mean, width, density, out + label * count)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fill_by_series(
    values: cython.p_const_double,
    count: cython.Py_ssize_t,
    mean: cython.double,
    width: cython.double,
    density: cython.double,
    out: cython.p_double,
) -> cython.void:
    """`density` times the normal probability of the step around each value, which is `width` deviations wide.

    It is the curve's height at the middle, corrected by a series of Hermite polynomials; 0 where that does not hold.
    """
    w2, height = width * width, NORMAL_PEAK * width * density
    reach = SERIES_REACH if width < SERIES_WIDTH else 0.0
    for i in range(count):
        z = (values[i] - mean) * width
        q = min(z * z, reach)
        second = (q - 1) * (1.0 / 24)  # the divisor of the polynomial of degree n is 2ⁿ(n + 1)!
        fourth = (q * (q - 6) + 3) * (1.0 / 1920)
        series = 1 + w2 * (second + w2 * (fourth + w2 * (q * (q * (q - 15) + 45) - 15) * (1.0 / 322560)))
        out[i] = height * small_exp(-0.5 * q) * series if z * z < reach else 0.0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fill_the_rest(
    values: cython.p_const_double,
    count: cython.Py_ssize_t,
    mean: cython.double,
    width: cython.double,
    density: cython.double,
    out: cython.p_double,
) -> cython.void:
    """Replace the zeros that `fill_by_series` left. Coarse attributes repeat a few values, so results are cached."""
    keys = cython.declare(cython.double[CACHE_SIZE])
    cached = cython.declare(cython.double[CACHE_SIZE])
    slot: cython.Py_ssize_t
    for slot in range(CACHE_SIZE):
        keys[slot] = NAN  # equal to no value
    for i in range(count):
        if out[i] != 0:
            continue
        x = values[i]
        if x != x:
            out[i] = 1
            continue
        fits_an_integer: cython.bint = fabs(x) < 1e15
        slot = cython.cast(cython.longlong, x) & (CACHE_SIZE - 1) if fits_an_integer else 0
        if keys[slot] != x:
            mass = normal_below((x - mean + 0.5) * width) - normal_below((x - mean - 0.5) * width)
            keys[slot], cached[slot] = x, max(mass * density, LEAST_LIKELIHOOD)
        out[i] = cached[slot]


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
                best[i] = second[i] = -INFINITY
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
                out[s, i] = cython.cast(cython.int, winner[i] if best[i] - second[i] > LEVEL else -1.0)
