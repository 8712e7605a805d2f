"""Grow a tree from the root down. The kinds of tree differ only in how they choose a node's test."""

import cython
import numpy as np
from cython.cimports.libc.string import memmove
from cython.cimports.workbench.kernels.trees.grow import Task
from cython.cimports.workbench.kernels.trees.sample import LEAF, MISSING_APART, MULTIWAY, Item, Node, Sample

from workbench.kernels.trees.sample import ENTRY, NODE, enlarged, trimmed

TASK = np.dtype([(name, np.intp) for name in ("node", "start", "stop", "depth")])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def leaf(start: cython.int, count: cython.int, weight: cython.double) -> Node:
    return Node(
        test=LEAF, attribute=0, child=0, branches=0, start=start, count=count, threshold=0, weight=weight, gain=0
    )


@cython.cclass
class Grower:
    """Grows a tree depth first. The last task's items are always the top of the sample's stack."""

    def prepare(self, sample: Sample) -> None:
        """Make the working space, which serves every tree grown from this sample."""
        self.sample = sample
        self.nodes = np.empty(sample.size + 64, NODE)
        self.entries = np.empty(sample.size + 64, ENTRY)
        self.tasks = np.empty(64, TASK)

    def grow(self, sample: Sample) -> tuple:
        """Return the nodes and their entries."""
        if sample is not self.sample:
            self.prepare(sample)
        with cython.nogil:
            self.tasks[0] = Task(node=0, start=0, stop=sample.restart(), depth=0)
            self.node_count, self.entry_count, self.task_count = 1, 0, 1
            while self.task_count:
                self.task_count -= 1
                self.settle(self.tasks[self.task_count])
        return trimmed(self.nodes.base, self.node_count), trimmed(self.entries.base, self.entry_count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, node: cython.pointer[Node], task: Task) -> cython.void:
        """Give the node a test, or leave it a leaf. The sample has tallied its items."""

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def settle(self, task: Task) -> cython.int:
        self.sample.tally(task.start, task.stop)
        node = leaf(self.entry_count, 0, self.sample.weight)
        self.choose(cython.address(node), task)
        is_multiway: cython.bint = node.test == MULTIWAY or node.test == MISSING_APART
        if is_multiway:
            node.branches = self.sample.arities[self.sample.columns[node.attribute]] + (node.test == MISSING_APART)
        elif node.test != LEAF:
            node.branches = 2
        self.make_room(node.branches)
        if node.test == LEAF or is_multiway or self.predicts_inside:  # an empty branch needs its parent's prediction
            node.count = self.record()
        if node.test != LEAF:
            self.add_children(cython.address(node), task)
        self.nodes[task.node] = node
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_children(self, node: cython.pointer[Node], task: Task) -> cython.int:
        """Divide the node's items, and add a task for each branch that gets any."""
        self.sample.divide(node, self.last, task.start, task.stop, task.stop, 0)
        items, top = cython.address(self.sample.items[0]), self.sample.parts[node.branches - 1].stop
        shift: cython.Py_ssize_t = 0
        if top >= 3 * self.sample.size:  # room is short, so the children's items take the place of their parent's
            shift = task.stop - task.start
            memmove(items + task.start, items + task.stop, cython.sizeof(Item) * (top - task.stop))
        node.child = self.node_count
        self.node_count += node.branches
        for branch in range(node.branches):
            part, child = self.sample.parts[branch], node.child + branch
            if part.start == part.stop:  # an empty branch predicts as its parent
                self.nodes[child] = leaf(node.start, node.count, 0)
                continue
            start, stop = part.start - shift, part.stop - shift
            self.tasks[self.task_count] = Task(node=child, start=start, stop=stop, depth=task.depth + 1)
            self.task_count += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def record(self) -> cython.int:
        """Add the prediction for the items last tallied to `entries`, and return how many it takes."""
        for k in range(self.sample.present):
            label = self.sample.labels[k]
            entry = cython.address(self.entries[self.entry_count + k])
            entry.label = label
            entry.share = self.sample.mean if self.sample.regression else self.sample.totals[label] / self.sample.weight
        self.entry_count += self.sample.present
        return self.sample.present

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_room(self, branches: cython.int) -> cython.int:
        if self.node_count + branches > self.nodes.shape[0]:
            with cython.gil:
                self.nodes = enlarged(self.nodes.base, self.node_count + branches)
        if self.entry_count + self.sample.present > self.entries.shape[0]:
            with cython.gil:
                self.entries = enlarged(self.entries.base, self.entry_count + self.sample.present)
        if self.task_count + branches > self.tasks.shape[0]:
            with cython.gil:
                self.tasks = enlarged(self.tasks.base, self.task_count + branches)
        return 0


@cython.final
@cython.cclass
class Copier(Grower):
    """Takes its tests from another tree: what pruning left, or a tree to be fitted to more rows."""

    template: cython.const[Node][::1]
    originals: cython.int[::1]  # for each node of the copy, which has no more than the template, its position there

    def __init__(self, template: np.ndarray) -> None:
        self.template, self.originals = template, np.zeros(len(template), np.int32)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, node: cython.pointer[Node], task: Task) -> cython.void:
        original = cython.address(self.template[self.originals[task.node]])
        if original.test == LEAF:
            return
        node.test, node.attribute = original.test, original.attribute
        node.threshold, node.gain = original.threshold, original.gain
        self.last = self.sample.last_rank(node.attribute, node.threshold)
        for branch in range(original.branches):  # the children will be the next nodes added
            self.originals[self.node_count + branch] = original.child + branch
