cimport cython
from workbench.kernels.trees.sample cimport Item
from workbench.kernels.trees.sorting cimport Observation, Sorter

# A place between two ranks: the last observation before it, the weight up to there, and the impurity that it leaves.
cdef struct Cut:
    Py_ssize_t position
    double weight
    double cost

@cython.final
cdef class Criterion:
    # The rows in hand.
    cdef Item* items
    cdef Py_ssize_t count
    cdef int classes
    cdef bint regression, whole
    cdef const double[::1] targets
    cdef double[::1] all_totals

    # The column in hand: its values are observations[first:last].
    cdef Sorter sorter
    cdef Observation* observations
    cdef Py_ssize_t first, last
    cdef Py_ssize_t missing  # how many of them, at one end, stand for missing values
    cdef Cut[::1] cuts

    # The observations last weighed.
    cdef double[::1] totals  # by class; with a numeric class, the one weighted sum
    cdef double[::1] class_terms  # x·log x of each total
    cdef double known, class_sum, impurity  # the sum of `totals`, the sum of `class_terms`, and the impurity
    cdef bint weighed_all  # whether these hold for all the items, and so for any column without gaps

    # Working space. `running` is all zero between calls.
    cdef double[::1] running, terms
    cdef int[::1] sides
    cdef const double* table  # of x·log x, for the whole numbers below `tabled`
    cdef Py_ssize_t tabled

    cdef void set_rows(self, Item* items, Py_ssize_t count, double* totals, int classes, bint whole) noexcept nogil
    cdef bint set_column(self, const int* codes, int highest) noexcept nogil
    cdef bint set_column_with_missing(self, const int* codes, int highest) noexcept nogil
    cdef void move_missing_first(self) noexcept nogil
    cdef inline bint finish_column(self, Py_ssize_t first, bint complete) noexcept nogil
    cdef void weigh(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef void find_entropy(self) noexcept nogil
    cdef Py_ssize_t thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t tabled_thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t series_thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t variance_thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t branches(self) noexcept nogil
    cdef inline void set_branch_entropies(self, Py_ssize_t branches) noexcept nogil
