"""One epoch of STAR in PyTorch, the `published` way or `batched` as in mathlens.

published: 32 pairs a batch, both statements of each encoded, with padding and a packed LSTM.
batched: mathlens's batches, each distinct statement once, in buckets of like length, and with
the LSTM's two directions on plain padded tensors, which PyTorch runs fastest.
"""

import random
from time import perf_counter

import torch
from peer import read_shared, report, settings
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

epoch = read_shared("star")
sizes = epoch["settings"]
WIDTH, HIDDEN = sizes["width"], sizes["hidden"]
BUCKETS = 3


def prepared(statement):
    """Each token's id, and its stream: 0 for words and 1 for mathematics."""
    ids, streams = torch.zeros(2, statement["length"], dtype=torch.long)
    for segment in statement["segments"]:
        ids[segment["positions"]], streams[segment["positions"]] = torch.tensor(segment["ids"]), segment["stream"]
    return ids, streams


def block():
    return nn.TransformerEncoderLayer(WIDTH, sizes["heads"], WIDTH, 0.0, batch_first=True)


class Star(nn.Module):
    def __init__(self):
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(size, WIDTH) for size in epoch["vocabulary"])
        self.blocks = nn.ModuleList([block(), block()])
        self.both = nn.LSTM(2 * WIDTH, HIDDEN, batch_first=True, bidirectional=True)
        self.directions = nn.ModuleList(nn.LSTM(2 * WIDTH, HIDDEN, batch_first=True) for _ in range(2))
        self.statement, self.dropout = nn.Linear(2 * HIDDEN, WIDTH), nn.Dropout(sizes["dropout"])
        self.classifier = nn.Sequential(nn.Linear(4 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def attended(self, batch, compact):
        """[statements, longest, 2 × width]. With `compact`, a block sees only its own tokens' places."""
        ids = pad_sequence([statements[at][0] for at in batch], batch_first=True)
        streams = pad_sequence([statements[at][1] for at in batch], batch_first=True, padding_value=-1)
        halves = []
        for stream, (table, layer) in enumerate(zip(self.tables, self.blocks)):
            own = streams == stream
            places = (~own).byte().argsort(stable=True)[:, : max(1, own.sum(1).max())] if compact else None
            seen, there = (ids.gather(1, places), own.gather(1, places)) if compact else (ids, own)
            x = layer(self.dropout(table(seen * there)), src_key_padding_mask=~there * -1e9) * there[..., None]
            if compact:
                x = x.new_zeros(*ids.shape, WIDTH).scatter(1, places[..., None].expand_as(x), x)
            halves.append(x)
        return torch.cat(halves, 2), (streams >= 0).sum(1)

    def packed(self, batch):
        x, lengths = self.attended(batch, compact=False)
        _, (finals, _) = self.both(pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False))
        return self.dropout(self.statement(torch.cat(list(finals), 1)))

    def bucket(self, batch):
        x, lengths = self.attended(batch, compact=True)
        rows, longest = torch.arange(len(batch)), x.shape[1]
        mirror = rows[:, None] * longest + (lengths[:, None] - 1 - torch.arange(longest)) % longest
        backwards = x.flatten(0, 1).index_select(0, mirror.flatten()).view_as(x)
        finals = [lstm(read)[0][rows, lengths - 1] for lstm, read in zip(self.directions, (x, backwards))]
        return self.dropout(self.statement(torch.cat(finals, 1)))

    def loss(self, a, b, labels):
        logits = self.classifier(torch.cat([a, b, (a - b).abs(), a * b], 1))[:, 0]
        return nn.functional.binary_cross_entropy_with_logits(logits, labels)


def published():
    pairs = random.Random(0).sample(epoch["pairs"], len(epoch["pairs"]))
    for first in range(0, len(pairs), 32):
        batch = pairs[first : first + 32]
        a, b = (model.packed([pair[role] for pair in batch]) for role in ("conjecture", "premise"))
        yield model.loss(a, b, torch.tensor([float(pair["label"]) for pair in batch]))


def batched():
    pairs = iter(epoch["pairs"])
    for size in epoch["batchSizes"]:
        batch = [next(pairs) for _ in range(size)]
        distinct = {pair[role] for pair in batch for role in ("conjecture", "premise")}
        distinct = sorted(distinct, key=lambda at: len(statements[at][0]))
        step = -(-len(distinct) // BUCKETS)
        vectors = torch.cat([model.bucket(distinct[at : at + step]) for at in range(0, len(distinct), step)])
        batch_index = {statement: at for at, statement in enumerate(distinct)}
        # As many negatives from within the batch as mathlens adds.
        crossed = torch.randint(len(distinct), (2, 16 * sizes["batchSize"] - size))
        indices = torch.tensor([[batch_index[pair[role]] for pair in batch] for role in ("conjecture", "premise")])
        a, b = (vectors.index_select(0, side) for side in torch.cat([indices, crossed], 1))
        yield model.loss(a, b, torch.tensor([float(pair["label"]) for pair in batch] + [0.0] * crossed.shape[1]))


statements = [prepared(statement) for statement in epoch["statements"]]
began = perf_counter()
model = Star()
optimiser = torch.optim.AdamW(model.parameters(), lr=0.001, weight_decay=sizes["weightDecay"], fused=True)
for loss in {"published": published, "batched": batched}[settings["way"]]():
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
assert loss.isfinite()
report(seconds=perf_counter() - began)
