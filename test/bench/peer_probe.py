"""The reference protocol in PyTorch, with distances from `differences` or from a `gram` matrix."""

import sys
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from peer import read_shared, report, settings, shared
from safetensors.torch import load_file
from scipy.sparse.csgraph import shortest_path
from torch.nn.utils.rnn import pad_sequence

sys.path.append(str(Path(__file__).parents[1] / "reference"))
from probe_scores import scores


def tree_distances(heads):
    edges = np.zeros((len(heads), len(heads)))
    children = np.flatnonzero(heads)
    edges[children, np.array(heads)[children] - 1] = 1
    return torch.tensor(shortest_path(edges, directed=False), dtype=torch.float32)


def padded_targets(batch):
    """The gold distances, and each pair's share of its formula's loss."""
    longest = max(len(gold) for _, gold in batch)
    golds, shares = torch.zeros(2, len(batch), longest, longest)
    for at, (_, gold) in enumerate(batch):
        golds[at, : len(gold), : len(gold)] = gold
        shares[at, : len(gold), : len(gold)] = 1 / gold.numel()
    return golds, shares


def by_differences(batch):
    """Hewitt and Manning's way: one padded batch, and a vector for each pair of tokens."""
    projected = pad_sequence([vectors for vectors, _ in batch], batch_first=True) @ weights
    yield batch, (projected[:, :, None] - projected[:, None]).square().sum(-1)


def by_gram(batch):
    """No padding in the projection, and buckets of like length for the Gram matrices."""
    batch = sorted(batch, key=lambda example: len(example[1]))
    buckets = [bucket for bucket in (batch[: 3 * len(batch) // 4], batch[3 * len(batch) // 4 :]) if bucket]
    projected = torch.cat([vectors for vectors, _ in batch]) @ weights
    for bucket, tokens in zip(buckets, projected.split([sum(len(gold) for _, gold in b) for b in buckets])):
        lengths = torch.tensor([len(gold) for _, gold in bucket])
        places = (torch.arange(lengths[-1]) < lengths[:, None]).flatten().nonzero()[:, 0]
        padded = tokens.new_zeros(len(bucket) * lengths[-1], tokens.shape[1]).index_copy_(0, places, tokens)
        padded = padded.view(len(bucket), -1, tokens.shape[1])
        gram = padded @ padded.mT
        norms = gram.diagonal(dim1=1, dim2=2)
        yield bucket, norms[:, :, None] + norms[:, None] - 2 * gram


def summed_loss(batch):
    total = 0
    for bucket, distances in predict(batch):
        golds, shares = padded_targets(bucket)
        total = total + ((distances - golds).abs() * shares).sum()
    return total


def in_batches(examples):
    return [examples[first : first + 20] for first in range(0, len(examples), 20)]


@torch.no_grad()
def scored(examples):
    return scores(
        (gold.numpy(), distances[: len(gold), : len(gold)].fill_diagonal_(0).clamp(min=1e-6).numpy())
        for batch in in_batches(examples)
        for bucket, matrices in predict(batch)
        for (_, gold), distances in zip(bucket, matrices)
    )


trees, given = read_shared("trees"), load_file(shared("layer.safetensors"))
lengths = [len(tree["heads"]) for split in ("train", "dev", "test") for tree in trees[split]]
vectors = iter(given["vectors"].float().split(lengths))
train, dev, test = ([(next(vectors), tree_distances(t["heads"])) for t in trees[s]] for s in ("train", "dev", "test"))
predict = {"differences": by_differences, "gram": by_gram}[settings["way"]]

# Gold distances and the final scores are left out of the peer's time, though ours includes them.
began, training = perf_counter(), 0
weights = given["start"].clone().requires_grad_()
optimiser = torch.optim.Adam([weights], lr=0.001, fused=True)
losses, best = [], 0
for epoch, order in enumerate(given["orders"][: settings["epochs"]].tolist()):
    training -= perf_counter()
    for batch in in_batches([train[at] for at in order]):
        optimiser.zero_grad()
        (summed_loss(batch) / len(batch)).backward()
        optimiser.step()
    training += perf_counter()
    with torch.no_grad():
        loss = sum(summed_loss(batch).item() for batch in in_batches(dev)) / len(dev)
    if losses and loss >= min(losses):
        optimiser.param_groups[0]["lr"] *= 0.1
    if not losses or loss < losses[best] - 0.0001:
        best, kept = epoch, weights.detach().clone()
    losses.append(loss)
    if epoch - best >= 5:
        break
seconds = perf_counter() - began
weights, predict = kept, by_gram
report(seconds=seconds, training=training, epochs=len(losses), loss=losses[best], **scored(test))
