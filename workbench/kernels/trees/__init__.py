"""The tree engine.

- `sample`: the rows that reach a node, and how a test divides them
- `sorting`: those rows in the order of one column
- `criterion`: the impurity that each split of that column would leave
- `grow`: a tree from the root down
- `search`: what all searches for a node's test share
- `gain`, `gain_ratio`: the search of most trees, and that of C4.5
- `prune`, `walk`: cutting a grown tree back, and sending rows down it
- `isolate`, `proximity`: isolation trees, and how often rows share a forest's leaves
"""

from workbench.kernels.cpu import level

if level():
    __path__.insert(0, f"{__path__[0]}/{level()}")
