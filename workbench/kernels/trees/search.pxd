from workbench.kernels.trees.criterion cimport Criterion
from workbench.kernels.trees.grow cimport Grower, Task
from workbench.kernels.trees.sample cimport Item

cdef class Searcher(Grower):
    cdef Criterion criterion
    cdef Item[::1] renumbered
    cdef int[::1] numbering
    cdef double[::1] totals
    cdef Py_ssize_t low, high

    # A copy of the codes of one subtree's rows, [attribute, place], and each row's place in it.
    cdef int[:, ::1] block
    cdef int[::1] places
    cdef Py_ssize_t block_rows  # the most that it holds; 0 if there is none
    cdef Py_ssize_t block_depth  # of the subtree's root; -1 outside such a subtree

    cdef void set_rows(self, Task task) noexcept nogil
    cdef void update_block(self, Task task) noexcept nogil
    cdef const int* codes_of(self, Py_ssize_t attribute) noexcept nogil
    cdef void thresholds(self, double side) noexcept nogil
    cdef double midpoint(self, int attribute, int lower, int upper) noexcept nogil
    cdef double multiway_gain(self, Py_ssize_t branches, double min_leaf) noexcept nogil
