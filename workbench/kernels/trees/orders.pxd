cimport cython
from workbench.kernels.trees.sample cimport Item
from workbench.kernels.trees.sorting cimport Observation, Sorter

cdef enum:
    FEWEST = 10  # rows; fewer are sorted as quickly as they are picked out
    SPARSEST = 6  # a list this many times as long as the node is not worth reading
    LAYERS = 32  # each is at most half as long as the one before

cdef struct Ranked:
    int rank
    int row

# Where each attribute's list of one node's rows lies.
cdef struct Layer:
    Py_ssize_t depth
    Py_ssize_t start
    Py_ssize_t stop

@cython.final
cdef class Orders:
    cdef const int[::1] slots
    cdef Ranked[:, ::1] lists
    cdef Layer layers[LAYERS]
    cdef int layer_count
    cdef Py_ssize_t capacity, count
    cdef Item[::1] members, by_row
    cdef unsigned char[::1] is_member
    cdef Sorter sorter
    cdef bint serves, is_new, sorts

    cdef void set_rows(self, Item* items, Py_ssize_t count, Py_ssize_t depth) noexcept nogil
    cdef bint fill(self, Py_ssize_t attribute, const int* codes, int highest, Observation* out) noexcept nogil
    cdef inline void make_list(self, Ranked* entries, const int* codes, int highest) noexcept nogil
    cdef inline unsigned long long members_among(self, Ranked* entries, Py_ssize_t count) noexcept nogil
