from workbench.kernels.trees.criterion cimport Criterion
from workbench.kernels.trees.grow cimport Grower, Task
from workbench.kernels.trees.sample cimport Item

cdef class Searcher(Grower):
    cdef Criterion criterion
    cdef Item[::1] renumbered
    cdef int[::1] numbering
    cdef double[::1] totals
    cdef Py_ssize_t low, high

    cdef void set_rows(self, Task task) noexcept nogil
    cdef bint set_column(self, int column) noexcept nogil
    cdef void thresholds(self, double side) noexcept nogil
    cdef double value(self, int column, Py_ssize_t position) noexcept nogil
    cdef double midpoint(self, int column, Py_ssize_t position) noexcept nogil
    cdef double multiway_gain(self, Py_ssize_t branches, double min_leaf) noexcept nogil
