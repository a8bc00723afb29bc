"""Writes test/fixtures/probe.json: scores by SciPy, and training steps by PyTorch."""

import json
from pathlib import Path

import numpy as np
import torch
from probe_scores import scores
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

random = np.random.default_rng(0)


def random_tree(size):
    order = random.permutation(size)
    heads = np.zeros(size, int)
    for at in range(1, size):
        heads[order[at]] = order[random.integers(at)] + 1
    edges = np.zeros((size, size))
    for token in np.flatnonzero(heads):
        edges[token, heads[token] - 1] = 1
    return heads.tolist(), shortest_path(edges, directed=False)


def metric_cases():
    trees = [random_tree(size) for size in (2, 3, 4, 5, 5, 5, 8, 13, 13, 21, 50, 51)]
    result = {"heads": [heads for heads, _ in trees]}
    for name, decimals in (("distinct", 5), ("tied", 0)):
        matrices = []
        for _, gold in trees:
            noise = np.triu(random.uniform(0, 3, gold.shape), 1)
            matrices.append((gold + noise + noise.T).round(decimals))
        result[name] = scores([(gold, matrix) for (_, gold), matrix in zip(trees, matrices)])
        result[name]["distances"] = [matrix.ravel().tolist() for matrix in matrices]
    places = [np.arange(len(gold))[:, None] for _, gold in trees]
    result["chain"] = scores([(gold, cdist(line, line)) for (_, gold), line in zip(trees, places)])
    return result


def training_case(width=6, rank=4, rates=(0.01, 0.01, 0.01, 0.001, 0.001)):
    """The probe as Hewitt and Manning define it, from the differences of all pairs."""
    trees = [random_tree(size) for size in (3, 7, 12, 20, 30, 40)]
    vectors = [torch.tensor(random.normal(size=(len(gold), width)).round(3)) for _, gold in trees]
    start = random.uniform(-0.5, 0.5, (width, rank)).round(3)
    weights = torch.tensor(start, requires_grad=True)
    optimiser, losses = torch.optim.Adam([weights]), []
    for rate in rates:
        errors = []
        for (_, gold), tokens in zip(trees, vectors):
            projected = tokens @ weights
            predicted = (projected[:, None] - projected[None]).square().sum(-1)
            errors.append((predicted - torch.tensor(gold)).abs().sum() / len(gold) ** 2)
        loss = torch.stack(errors).mean()
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    examples = [{"heads": heads, "vectors": v.ravel().tolist()} for (heads, _), v in zip(trees, vectors)]
    ends = {"start": start.ravel().tolist(), "end": weights.ravel().tolist()}
    return {"width": width, "rank": rank, "rates": rates, "examples": examples, "losses": losses, **ends}


content = {"metrics": metric_cases(), "training": training_case()}
(Path(__file__).parent.parent / "fixtures/probe.json").write_text(json.dumps(content, separators=(",", ":")))
