"""UUAS and DSpr by SciPy, from pairs of gold and predicted distance matrices."""

from collections import defaultdict

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.stats import spearmanr


def scores(cases):
    found, total, by_length = 0, 0, defaultdict(list)
    for gold, predicted in cases:
        rows, columns = minimum_spanning_tree(np.triu(predicted)).nonzero()
        found, total = found + (gold[rows, columns] == 1).sum(), total + len(gold) - 1
        if 5 <= len(gold) <= 50:
            by_length[len(gold)] += [spearmanr(a, b).statistic for a, b in zip(predicted, gold)]
    return {"uuas": found / total, "dspr": np.mean([np.mean(values) for values in by_length.values()])}
