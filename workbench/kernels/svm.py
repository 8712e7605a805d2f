"""The dual problem of a soft-margin SVM, for each pair of classes."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, exp, fabs
from cython.cimports.workbench.kernels.draws import JavaRandom

MOST_CACHED = 2**24  # kernel values


@cython.cclass
class Pairs:
    """`points[row]` are sorted by class, which begins at `starts[class]`; `costs` bound their multipliers."""

    points: cython.const[cython.double][:, ::1]
    starts: cython.const[cython.int][::1]
    costs: cython.const[cython.double][::1]
    tolerance: cython.double
    count: cython.Py_ssize_t
    rows: cython.int[::1]
    signs: cython.double[::1]
    limits: cython.double[::1]
    alphas: cython.double[::1]

    def __init__(self, points: np.ndarray | None, starts: np.ndarray, costs: np.ndarray, tolerance: float) -> None:
        self.points, self.starts, self.costs, self.tolerance = points, starts, costs, tolerance

    def solve(
        self,
        first: cython.int,
        others: cython.const[cython.int][::1],
        multipliers: cython.double[:, ::1],
        biases: cython.double[:, ::1],
    ) -> None:
        """Set `multipliers[opposing class, row]` and `biases[first, other]`. A positive margin favours `first`."""
        sizes = np.diff(self.starts)
        self.prepare(int(sizes[first] + sizes[others].max()))
        with cython.nogil:
            for k in range(others.shape[0]):
                self.count = 0
                self.enlist(first, 1)
                self.enlist(others[k], -1)
                biases[first, others[k]] = self.optimise()
                for i in range(self.count):
                    multipliers[others[k] if self.signs[i] > 0 else first, self.rows[i]] = self.alphas[i]

    def prepare(self, size: int) -> None:
        self.rows = np.empty(size, np.int32)
        self.signs, self.limits, self.alphas = np.empty((3, size))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def enlist(self, label: cython.int, sign: cython.double) -> cython.void:
        for row in range(self.starts[label], self.starts[label + 1]):
            i = self.count
            self.rows[i], self.signs[i], self.limits[i], self.alphas[i] = row, sign, self.costs[row], 0
            self.count += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def optimise(self) -> cython.double:
        """Set `alphas` and return the bias."""
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def dot(a: cython.p_const_double, b: cython.p_const_double, width: cython.Py_ssize_t) -> cython.double:
    """`width` is a positive multiple of 8, since the caller pads its points with zeros.

    Eight separate sums vectorise, and round alike at any vector width.
    """
    sums = cython.declare(cython.double[8])
    for lane in range(8):
        sums[lane] = a[lane] * b[lane]
    for block in range(1, width >> 3):
        for lane in range(8):
            sums[lane] += a[8 * block + lane] * b[8 * block + lane]
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))


@cython.final
@cython.cclass
class LinearPairs(Pairs):
    """Dual coordinate descent with shrinking (Hsieh et al. 2008).

    That method penalises the bias. Here only its change within a pass is penalised (the method of multipliers), so
    in the end it is free.

    Sparse points are never centred. Their `normal` then lacks − imbalance × centre, which `sparse_margin` makes up for.
    """

    width: cython.Py_ssize_t
    oriented: cython.double[:, ::1]  # each point less the centre, times its sign
    normal: cython.double[::1]
    centre: cython.double[::1]
    steps: cython.double[::1]
    active: cython.int[::1]
    random: JavaRandom

    is_sparse: cython.bint
    cell_starts: cython.const[cython.longlong][::1]  # of each point
    cell_columns: cython.const[cython.int][::1]
    cell_numbers: cython.const[cython.double][::1]
    along: cython.double[::1]  # each point times the centre
    normal_along: cython.double
    centre_along: cython.double

    def __init__(self, points, starts, costs, tolerance) -> None:
        """`points` may also be `SparseColumns`, with a column for each point."""
        self.is_sparse, self.width = not isinstance(points, np.ndarray), points.shape[1]
        Pairs.__init__(self, None if self.is_sparse else points, starts, costs, tolerance)
        if self.is_sparse:
            self.cell_starts, self.cell_columns, self.cell_numbers = points.starts, points.rows, points.numbers

    def prepare(self, size: int) -> None:
        Pairs.prepare(self, size)
        self.oriented = np.empty((1 if self.is_sparse else size, max(self.width, 1)))
        self.steps, self.along, self.active = np.empty(size), np.empty(size), np.empty(size, np.int32)
        self.normal, self.centre = np.empty((2, max(self.width, 1)))
        self.random = JavaRandom(1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def centre_dense(self) -> cython.void:
        """Set `centre`, `oriented`, and in `steps` the squared distances from the centre."""
        width, count, centre = self.width, self.count, cython.address(self.centre[0])
        for i in range(count):
            point = cython.address(self.points[self.rows[i], 0])
            for j in range(width):
                centre[j] += point[j] * (1.0 / count)
        for i in range(count):
            point, row = cython.address(self.points[self.rows[i], 0]), cython.address(self.oriented[i, 0])
            sign = self.signs[i]
            for j in range(width):
                row[j] = sign * (point[j] - centre[j])
            self.steps[i] = dot(row, row, width)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def centre_sparse(self) -> cython.void:
        """Set `centre`, what lies along it, and in `steps` the squared distances from it."""
        centre = cython.address(self.centre[0])
        for i in range(self.count):
            self.add_point(i, 1.0 / self.count, centre)
        self.normal_along = self.centre_along = 0
        for i in range(self.count):
            self.along[i] = self.times_point(i, centre)
            self.centre_along += self.along[i] / self.count
        for i in range(self.count):
            square: cython.double = 0
            for cell in range(self.cell_starts[self.rows[i]], self.cell_starts[self.rows[i] + 1]):
                square += self.cell_numbers[cell] * self.cell_numbers[cell]
            self.steps[i] = max(square - 2 * self.along[i] + self.centre_along, 0.0)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_point(self, i: cython.Py_ssize_t, factor: cython.double, vector: cython.p_double) -> cython.void:
        for cell in range(self.cell_starts[self.rows[i]], self.cell_starts[self.rows[i] + 1]):
            vector[self.cell_columns[cell]] += factor * self.cell_numbers[cell]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def times_point(self, i: cython.Py_ssize_t, vector: cython.p_const_double) -> cython.double:
        total: cython.double = 0
        for cell in range(self.cell_starts[self.rows[i]], self.cell_starts[self.rows[i] + 1]):
            total += vector[self.cell_columns[cell]] * self.cell_numbers[cell]
        return total

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def sparse_margin(self, i: cython.Py_ssize_t, imbalance: cython.double) -> cython.double:
        """The true normal times the centred point."""
        own = self.times_point(i, cython.address(self.normal[0])) - self.normal_along
        return own - imbalance * (self.along[i] - self.centre_along)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def optimise(self) -> cython.double:
        width, count, is_sparse = self.width, self.count, self.is_sparse
        normal, centre = cython.address(self.normal[0]), cython.address(self.centre[0])
        active = cython.address(self.active[0])
        for j in range(width):
            normal[j] = centre[j] = 0
        if is_sparse:
            self.centre_sparse()
        else:
            self.centre_dense()
        stiffness: cython.double = 1e-12  # how far the bias moves with a multiplier
        for i in range(count):
            stiffness += 0.1 * self.steps[i] / count
        for i in range(count):
            self.steps[i], active[i] = 1 / (self.steps[i] + stiffness), i
        bias: cython.double = 0
        imbalance: cython.double = 0  # the sum of sign × alpha, which is 0 at the solution
        margin: cython.double = INFINITY  # a row held harder than this is set aside
        goal: cython.double = 1
        size: cython.Py_ssize_t = count
        budget: cython.Py_ssize_t = 3000 * count + 1000000
        while budget > 0:
            budget -= size + 10
            for k in range(size - 1, 0, -1):
                other = cython.cast(cython.longlong, self.random.bits(31)) * (k + 1) >> 31
                active[k], active[other] = active[other], active[k]
            worst: cython.double = 0
            kept: cython.Py_ssize_t = 0
            for k in range(size):
                i = active[k]
                row, alpha = cython.address(self.oriented[0 if is_sparse else i, 0]), self.alphas[i]
                product = self.signs[i] * self.sparse_margin(i, imbalance) if is_sparse else dot(normal, row, width)
                gradient = product + self.signs[i] * bias - 1
                held: cython.double = -1  # how hard the gradient presses alpha against a bound
                if alpha == 0:
                    held = gradient
                elif alpha == self.limits[i]:
                    held = -gradient
                active[kept] = i
                kept += held <= margin
                if held >= 0:
                    continue
                worst = max(worst, fabs(gradient))
                self.alphas[i] = min(max(alpha - gradient * self.steps[i], 0.0), self.limits[i])
                change = self.alphas[i] - alpha
                if is_sparse:
                    self.add_point(i, change * self.signs[i], normal)
                    self.normal_along += change * self.signs[i] * self.along[i]
                else:
                    for j in range(width):
                        normal[j] += change * row[j]
                imbalance += change * self.signs[i]
                bias += stiffness * change * self.signs[i]
            bias += stiffness * imbalance
            worst = max(worst, stiffness * fabs(imbalance))
            if worst <= self.tolerance and size == count:
                break
            size, margin = kept, worst
            if worst <= goal:  # look at the rows set aside again
                size, goal = count, max(worst / 10, self.tolerance)
                for i in range(count):
                    active[i] = i
        if is_sparse:
            return bias - (self.normal_along - imbalance * self.centre_along)
        return bias - dot(normal, centre, width)


@cython.final
@cython.cclass
class KernelPairs(Pairs):
    """Sequential minimal optimisation, choosing each pair by second-order gain (Fan, Chen and Lin 2005)."""

    gamma: cython.double  # 0 for a polynomial kernel
    degree: cython.int
    offset: cython.double
    cache: cython.double[:, ::1]
    slots: cython.int[::1]
    owners: cython.int[::1]
    turn: cython.int
    squares: cython.double[::1]
    diagonal: cython.double[::1]
    pulls: cython.double[::1]

    def __init__(self, points, starts, costs, tolerance, gamma: float, degree: int, offset: float) -> None:
        Pairs.__init__(self, points, starts, costs, tolerance)
        self.gamma, self.degree, self.offset = gamma, degree, offset

    def prepare(self, size: int) -> None:
        Pairs.prepare(self, size)
        self.cache = np.empty((max(3, min(size, MOST_CACHED // size)), size))
        self.slots, self.owners = np.empty(size, np.int32), np.empty(self.cache.shape[0], np.int32)
        self.squares, self.diagonal, self.pulls = np.empty((3, size))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def similarity(self, i: cython.Py_ssize_t, j: cython.Py_ssize_t) -> cython.double:
        product = dot(
            cython.address(self.points[self.rows[i], 0]),
            cython.address(self.points[self.rows[j], 0]),
            self.points.shape[1],
        )
        if self.gamma:
            return exp(self.gamma * (2 * product - self.squares[i] - self.squares[j]))
        value: cython.double = 1
        for _ in range(self.degree):
            value *= product + self.offset
        return value

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def similarities(self, i: cython.Py_ssize_t, keep: cython.Py_ssize_t) -> cython.p_double:
        """Row i of the kernel matrix. The oldest row in the cache makes way, unless it is that of `keep`."""
        if self.slots[i] < 0:
            self.turn = (self.turn + 1) % self.cache.shape[0]
            if self.owners[self.turn] == keep:
                self.turn = (self.turn + 1) % self.cache.shape[0]
            if self.owners[self.turn] >= 0:
                self.slots[self.owners[self.turn]] = -1
            self.slots[i], self.owners[self.turn] = self.turn, i
            for j in range(self.count):
                self.cache[self.turn, j] = self.similarity(i, j)
        return cython.address(self.cache[self.slots[i], 0])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def room(self, i: cython.Py_ssize_t, direction: cython.double) -> cython.double:
        """How far sign × alpha can move that way."""
        return self.limits[i] - self.alphas[i] if self.signs[i] == direction else self.alphas[i]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def optimise(self) -> cython.double:
        pulls, count = cython.address(self.pulls[0]), self.count  # the bias that would put each row on its margin
        self.owners[:] = -1
        self.turn = 0
        for i in range(count):
            point = cython.address(self.points[self.rows[i], 0])
            self.squares[i] = dot(point, point, self.points.shape[1])
            self.diagonal[i], self.slots[i], pulls[i] = self.similarity(i, i), -1, self.signs[i]
        highest: cython.double = 0
        lowest: cython.double = 0
        for _ in range(100 * count + 100000):
            up: cython.Py_ssize_t = 0
            down: cython.Py_ssize_t = -1
            highest, lowest = -1e300, 1e300
            for i in range(count):
                if (pulls[i] > highest) & (self.room(i, 1) > 0):
                    up, highest = i, pulls[i]
            first = self.similarities(up, up)
            gain: cython.double = 0
            for i in range(count):
                pull = pulls[i] if self.room(i, -1) > 0 else 1e300
                lowest = min(lowest, pull)
                gap = max(highest - pull, 0.0)
                curvature = max(self.diagonal[up] + self.diagonal[i] - 2 * first[i], 1e-12)
                if gap * gap > gain * curvature:
                    down, gain = i, gap * gap / curvature
            if down < 0 or highest - lowest <= 2 * self.tolerance:
                break
            second = self.similarities(down, up)
            step = min(gain / (highest - pulls[down]), self.room(up, 1), self.room(down, -1))
            self.alphas[up] = min(max(self.alphas[up] + self.signs[up] * step, 0.0), self.limits[up])
            self.alphas[down] = min(max(self.alphas[down] - self.signs[down] * step, 0.0), self.limits[down])
            for i in range(count):
                pulls[i] -= step * (first[i] - second[i])
        return (highest + lowest) / 2
