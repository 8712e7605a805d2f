"""The grouping step of stratified cross-validation."""

import cython


def group_by_class(order: cython.int[::1], classes: cython.int[::1]) -> None:
    """Bring each class together by exchanges, in both arrays. A stable sort would give other folds than WEKA's."""
    grouped: cython.Py_ssize_t = 0
    with cython.nogil:
        while grouped < order.shape[0]:
            label = classes[grouped]
            grouped += 1
            for i in range(grouped, order.shape[0]):
                if classes[i] == label:
                    order[i], order[grouped] = order[grouped], order[i]
                    classes[i], classes[grouped] = classes[grouped], label
                    grouped += 1
