cimport cython

cdef extern from *:
    const double TOLERANCE "1e-6"  # weights and gains this close count as equal, as in WEKA

# A row on its way down a tree. With a numeric class, `label` is the position of its target. The weight is above 0.
cdef struct Item:
    int row
    int label
    double weight

# The tests, as model files hold them. The first three share a row that lacks the value among their branches.
cdef enum:
    LEAF = 0
    THRESHOLD = 1
    MULTIWAY = 2
    EQUALS = 3  # the label in `threshold` against all others, in isolation trees
    MISSING_APART = 4  # multiway, with a last branch for missing values
    MISSING_BELOW = 5  # a threshold that missing values count as below
    MISSING_ABOVE = 6  # or as above

# A node's children are the `branches` nodes from `child`, which lies after it.
# Its prediction is the `count` entries from `start`.
cdef struct Node:
    int test
    int attribute
    int child
    int branches
    int start
    int count
    double threshold
    double weight
    double gain

cdef struct Entry:
    long long label
    double share

# The items that reach a node. The weight is for `divide`'s own use.
cdef struct Part:
    Py_ssize_t start
    Py_ssize_t stop
    double weight

@cython.final
cdef class Sample:
    cdef const int[:, ::1] codes
    cdef const double[:, ::1] levels
    cdef const int[::1] columns, arities, counts
    cdef const double[::1] targets
    cdef bint regression, whole
    cdef Py_ssize_t size
    cdef int classes, present
    cdef Item[::1] root, items
    cdef Part[::1] parts
    cdef int[::1] labels, routes
    cdef double[::1] totals
    cdef double weight, majority, mean, variance

    cdef Py_ssize_t restart(self) noexcept nogil
    cdef void tally(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef int last_rank(self, int attribute, double threshold) noexcept nogil
    cdef int divide(self, Node* node, int last, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t free, Py_ssize_t slot) except -1 nogil
    cdef bint halve(self, const int* codes, int test, int last, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t free, Part* parts) noexcept nogil
