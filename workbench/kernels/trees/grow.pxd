from workbench.kernels.trees.sample cimport Entry, Node, Sample

# A node still to be settled: its position, and the stretch of the sample's items that reach it.
cdef struct Task:
    Py_ssize_t node
    Py_ssize_t start
    Py_ssize_t stop
    Py_ssize_t depth

cdef class Grower:
    cdef Sample sample
    cdef Node[::1] nodes
    cdef Entry[::1] entries
    cdef Task[::1] tasks
    cdef Py_ssize_t node_count, entry_count, task_count
    cdef bint predicts_inside  # whether inner nodes keep their predictions, for pruning
    cdef int last  # with a threshold, `choose` sets this to a rank that parts the node's items as it does

    cdef void choose(self, Node* node, Task task) noexcept nogil
    cdef inline int settle(self, Task task) except -1 nogil
    cdef inline int add_children(self, Node* node, Task task) except -1 nogil
    cdef inline int record(self) noexcept nogil
    cdef inline int make_room(self, int branches) except -1 nogil
