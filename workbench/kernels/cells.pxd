cimport cython

cdef extern from *:
    int lowest_bit "__builtin_ctzll"(unsigned long long mask) noexcept nogil

# A row on its way down a tree. With a numeric class, `label` is the position of its target.
cdef struct Item:
    int row
    int label
    double weight

# The weight of one class at one rank of a column.
cdef struct Cell:
    int rank
    int label
    double weight

# A place between two ranks: the last cell before it, the weight up to there, and the impurity that it leaves.
cdef struct Cut:
    Py_ssize_t position
    double weight
    double cost

cdef double xlogx(double x) noexcept nogil

@cython.final
cdef class Cells:
    cdef Item* items
    cdef Py_ssize_t count
    cdef int classes
    cdef bint regression, whole
    cdef bint priced  # whether `totals` and their price are those of all the items, as for any column without gaps
    cdef const double[::1] targets
    cdef Item[::1] spare
    cdef Cell[::1] cells
    cdef Py_ssize_t front, first, last
    cdef Cut[::1] cuts
    cdef int[::1] keys, buckets, counts
    cdef double[::1] bins, terms, all_totals, totals, running, latest
    cdef double known, by_class, impurity

    cdef void look_at(self, Item* items, Py_ssize_t count, double* totals, int classes, bint whole) noexcept nogil
    cdef bint collect(self, const int* codes, int ranks) noexcept nogil
    cdef Py_ssize_t pass_lowest(self, const int* codes) noexcept nogil
    cdef void restore_lowest(self) noexcept nogil
    cdef bint suits_histogram(self, Py_ssize_t count, long long span) noexcept nogil
    cdef void sort(self, const int* codes, Item* items, Py_ssize_t count) noexcept nogil
    cdef inline void merge(self, const int* codes, Item* items, Py_ssize_t count, int base, int span) noexcept nogil
    cdef void sort_few(self, Item* items, int count, int base) noexcept nogil
    cdef void sort_many(self, Item* items, Py_ssize_t count, int base, int span) noexcept nogil
    cdef void weigh(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef void price(self) noexcept nogil
    cdef Py_ssize_t thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t tabled_thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t series_thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t variance_thresholds(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t branches(self) noexcept nogil
