"""Writes test/fixtures/controls.json: the depth and parser losses by PyTorch, the rest by SciPy."""

import json
from pathlib import Path

import numpy as np
import torch
from probe_scores import scores
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree, shortest_path
from scipy.stats import bootstrap, spearmanr

fixtures = Path(__file__).parent.parent / "fixtures"
given = json.loads((fixtures / "probe.json").read_text())
random = np.random.default_rng(1)


def distances_in(heads):
    edges = np.zeros((len(heads), len(heads)))
    for token in np.flatnonzero(heads):
        edges[token, heads[token] - 1] = 1
    return shortest_path(edges, directed=False)


def depth_loss(heads, projected):
    return (projected.square().sum(-1) - torch.tensor(distances_in(heads)[heads.index(0)])).abs().mean()


def parser_loss(heads, projected):
    def length(rows, columns):
        return (projected[rows] - projected[columns]).norm(dim=-1).sum()

    predicted = torch.cdist(projected, projected).detach().numpy()
    gold = np.triu(distances_in(heads) == 1).nonzero()
    return (length(*gold) - length(*minimum_spanning_tree(np.triu(predicted, 1)).nonzero())) / len(heads)


def trained(loss_of):
    case = given["training"]
    weights = torch.tensor(case["start"], dtype=torch.float64).reshape(case["width"], -1).requires_grad_()
    optimiser, losses = torch.optim.Adam([weights]), []
    for rate in case["rates"]:
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        errors = [
            loss_of(one["heads"], torch.tensor(one["vectors"]).double().reshape(-1, case["width"]) @ weights)
            for one in case["examples"]
        ]
        loss = torch.stack(errors).mean()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return {"losses": losses, "end": weights.ravel().tolist()}


def depth_scores():
    depths, roots, right, by_length = [], [], [], {}
    for heads, flat in zip(given["metrics"]["heads"], given["metrics"]["distinct"]["distances"]):
        gold = distances_in(heads)[heads.index(0)]
        predicted = (gold + random.uniform(0, 3, len(heads))).round(4)
        tree = minimum_spanning_tree(np.triu(np.reshape(flat, (len(heads), -1))))
        parents = breadth_first_order(tree, predicted.argmin(), directed=False)[1]
        right += list(np.maximum(parents + 1, 0) == heads)
        roots.append(predicted.argmin() == gold.argmin())
        depths.append(predicted.tolist())
        if 5 <= len(heads) <= 50:
            by_length.setdefault(len(heads), []).append(spearmanr(gold, predicted).statistic)
    nspr = np.mean([np.mean(values) for values in by_length.values()])
    return {"depths": depths, "root": np.mean(roots), "nspr": nspr, "directed": np.mean(right)}


def intervals():
    """Two noisy readings of 150 trees. The second is a little worse, and shares most of the noise."""
    trees, first, second = [], [], []
    for size in random.integers(4, 9, 150):
        trees.append([0] + [int(random.integers(token)) + 1 for token in range(1, size)])
        noise = random.permutation(size * size).reshape(size, size) * 2 / size**2
        for readings, scale in ((first, 1), (second, 1.08)):
            upper = np.triu(distances_in(trees[-1]) + scale * noise, 1).round(3)
            readings.append(upper + upper.T + 1e-6 * np.add.outer(range(size), range(size)) ** 2 * (upper > 0))

    def counts(readings):
        """For each formula: edges found, edges, and the same between tokens that are not neighbours."""
        rows = []
        for heads, predicted in zip(trees, readings):
            gold = np.triu(distances_in(heads) == 1)
            found = gold & (minimum_spanning_tree(np.triu(predicted)).toarray() > 0)
            rows.append([found.sum(), gold.sum(), np.triu(found, 2).sum(), np.triu(gold, 2).sum()])
        return np.array(rows)

    def estimate(statistic):
        everyone = np.arange(len(trees))
        result = bootstrap((everyone,), statistic, vectorized=False, method="percentile", rng=random)
        return {"value": statistic(everyone), **result.confidence_interval._asdict()}

    a, b = counts(first), counts(second)
    share = lambda table, drawn, column=0: table[drawn, column].sum() / table[drawn, column + 1].sum()
    return {
        "heads": trees,
        "readings": [[matrix.round(6).ravel().tolist() for matrix in one] for one in (first, second)],
        "dspr": scores([(distances_in(heads), matrix) for heads, matrix in zip(trees, first)])["dspr"],
        "uuas": estimate(lambda drawn: share(a, drawn)),
        "apart": estimate(lambda drawn: share(a, drawn, 2)),
        "difference": estimate(lambda drawn: share(a, drawn) - share(b, drawn)),
    }


content = {"depth": trained(depth_loss), "parser": trained(parser_loss), "scores": depth_scores(), "intervals": intervals()}
(fixtures / "controls.json").write_text(json.dumps(content, separators=(",", ":")))
