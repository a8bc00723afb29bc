"""Writes packages/premises/test/fixtures/star.json with PyTorch's and transformers' own layers.

Each statement is read alone, so there is no padding, packing or mask here to share a fault with.
"""

import json
import random
from collections import Counter
from pathlib import Path

import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

ROOT = Path(__file__).parents[2]
WIDTH, HIDDEN, HEADS = 8, 3, 2
torch.set_default_dtype(torch.float64)
torch.manual_seed(0)
random.seed(0)


def statement(*runs):
    """A positive length is a run of words, and a negative one a formula."""
    tokens, formula = [], 0
    for length in runs:
        for _ in range(abs(length)):
            if length > 0:
                tokens.append({"text": random.choice(["a", "group", "is", "let"]), "kind": "word", "formula": -1})
            else:
                tokens.append({"text": random.choice(["a", "=", "x", "+"]), "kind": "math", "formula": formula})
        formula += length < 0
    return tokens


statements = [statement(2, -3, 4, -2), statement(5), statement(-4), statement(1), statement(3, -52, 2, -1)]
statements[1][2]["text"] = "rare"
pairs = [(0, 1, 1), (0, 2, 0), (4, 3, 1), (4, 0, 0), (2, 1, 1), (2, 4, 0)]


def entry(token):
    return ("$" if token["kind"] == "math" else "") + token["text"]


class Siamese(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.kind = kind
        names = ["all"] if kind == "single-attention" else ["word", "math"]
        self.vocabularies = {}
        for name in names:
            counts = Counter(entry(t) for s in statements for t in s if name in ("all", t["kind"]))
            self.vocabularies[name] = [""] + sorted(text for text in counts if counts[text] > 1)
        self.tables = nn.ModuleDict({n: nn.Embedding(len(self.vocabularies[n]), WIDTH) for n in names})
        attending = ["math"] if kind == "mathsum" else names
        self.blocks = nn.ModuleDict({n: nn.TransformerEncoderLayer(WIDTH, HEADS, WIDTH, 0.0) for n in attending})
        self.lstm = nn.LSTM(2 * WIDTH if kind == "star" else WIDTH, HIDDEN, bidirectional=True)
        self.statement = nn.Linear(2 * HIDDEN, WIDTH)
        self.pair, self.answer = nn.Linear(4 * WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        for name, parameter in self.named_parameters():
            # One bias for each gate is enough.
            parameter.data = 0 * parameter if "bias_hh" in name else (0.5 * torch.randn_like(parameter)).round(decimals=3)

    def vector(self, tokens):
        outputs = []
        for name, vocabulary in self.vocabularies.items():
            output = torch.zeros(len(tokens), WIDTH)
            groups = {}
            for at, token in enumerate(tokens):
                if name in ("all", token["kind"]):
                    groups.setdefault(token["formula"] if self.kind == "mathsum" else 0, []).append(at)
            for places in groups.values():
                texts = [entry(tokens[at]) for at in places]
                x = self.tables[name](torch.tensor([vocabulary.index(t) if t in vocabulary else 0 for t in texts]))
                output[places] = self.blocks[name](x) if name in self.blocks else x
            outputs.append(output)
        _, (finals, _) = self.lstm(torch.cat(outputs, 1) if self.kind == "star" else sum(outputs))
        return self.statement(finals.flatten())

    def logit(self, a, b):
        return self.answer(self.pair(torch.cat([a, b, (a - b).abs(), a * b])).relu())

    def exported(self, read):
        """Under mathlens's names: matrices are [in, out], and the candidate is the last gate."""
        out = {f"{name}.embedding": read(table.weight) for name, table in self.tables.items()}
        linears = {"statement": self.statement, "pair": self.pair, "answer": self.answer}
        for name, block in self.blocks.items():
            attention = block.self_attn
            parts = zip(read(attention.in_proj_weight).chunk(3), read(attention.in_proj_bias).chunk(3))
            for part, (weight, bias) in zip(["query", "key", "value"], parts):
                out |= {f"{name}.{part}.weight": weight.T, f"{name}.{part}.bias": bias}
            linears |= {f"{name}.mix": attention.out_proj, f"{name}.inner": block.linear1, f"{name}.outer": block.linear2}
            for part, norm in {"norm1": block.norm1, "norm2": block.norm2}.items():
                out |= {f"{name}.{part}.gain": read(norm.weight), f"{name}.{part}.bias": read(norm.bias)}
        for name, linear in linears.items():
            out |= {f"{name}.weight": read(linear.weight).T, f"{name}.bias": read(linear.bias)}

        def directions(name):
            gates = [read(getattr(self.lstm, name + suffix)).chunk(4) for suffix in ("_l0", "_l0_reverse")]
            return [torch.cat([i, f, o, g]) for i, f, g, o in gates]

        entering = torch.cat(directions("weight_ih")).T
        out |= dict(zip(["word.entry", "math.entry"], entering.chunk(2))) if self.kind == "star" else {"entry": entering}
        out["lstm.recurrent"] = torch.stack([matrix.T for matrix in directions("weight_hh")])
        out["lstm.bias"] = torch.cat(directions("bias_ih"))
        return {name: numbers(values) for name, values in out.items()}


def numbers(tensor):
    return [float(f"{value:.7g}") for value in tensor.flatten().tolist()]


def siamese(kind):
    model = Siamese(kind)
    vectors = [model.vector(tokens) for tokens in statements]
    logits = torch.cat([model.logit(vectors[a], vectors[b]) for a, b, _ in pairs])
    loss = nn.functional.binary_cross_entropy_with_logits(logits, torch.tensor([float(p[2]) for p in pairs]))
    loss.backward()
    return {
        "vocabularies": list(model.vocabularies.values()),
        "weights": model.exported(lambda parameter: parameter.data),
        "gradients": model.exported(lambda parameter: parameter.grad),
        "logits": numbers(logits),
        "loss": loss.item(),
    }


def classifier(name):
    folder = ROOT / "test/fixtures" / name
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder).double().eval()
    answer = torch.randn(model.config.hidden_size).round(decimals=3)
    texts = [" ".join(token["text"] for token in tokens) for tokens in statements]
    inputs = [
        tokenizer(texts[a], texts[b], truncation=True, max_length=40, return_token_type_ids=True, return_tensors="pt")
        for a, b, _ in pairs
    ]
    logits = torch.stack([model(**one).last_hidden_state[0].mean(0) @ answer for one in inputs])
    loss = nn.functional.binary_cross_entropy_with_logits(logits, torch.tensor([float(p[2]) for p in pairs]))
    loss.backward()
    # The lowest parameters' gradients pass through everything above them.
    lowest = ("embeddings.LayerNorm", "encoder.layer.0.attention.self.query")
    albert = "encoder.albert_layer_groups.0.albert_layers.0.attention.query"
    named = {name.replace(albert, lowest[1]): p for name, p in model.named_parameters()}
    gradients = {name: numbers(p.grad) for name, p in named.items() if name.startswith(lowest)}
    return {"answer": numbers(answer), "logits": numbers(logits), "gradients": gradients}


fixture = {
    "sizes": {"width": WIDTH, "hidden": HIDDEN, "heads": HEADS},
    "tokens": statements,
    "pairs": [{"conjecture": a, "premise": b, "label": label} for a, b, label in pairs],
    "siamese": {kind: siamese(kind) for kind in ["star", "single-attention", "mathsum"]},
    "classifiers": {name: classifier(name) for name in ["tiny-bert", "tiny-roberta", "tiny-albert"]},
}
(ROOT / "packages/premises/test/fixtures/star.json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
