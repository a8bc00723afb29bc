"""What Python's transformers makes of formulas given as tokens.

    python encoder_reference.py MODEL TOKENS.json OUT.safetensors [--states N]

OUT holds the token vectors of the first N formulas as layer.0 to layer.L, and in its metadata the
piece ids of all formulas, each with the token that owns it according to the tokenizer's offsets.
"""

import argparse
import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

# One formula at a time gains little from threads, and they crawl on a busy machine.
torch.set_num_threads(1)


def pieces_of(tokenizer, tokens):
    encoded = tokenizer(" ".join(tokens), return_offsets_mapping=True, return_special_tokens_mask=True)
    # A piece that is only a space has an empty span, which lies where the next token begins.
    owner_at = [index for index, token in enumerate(tokens) for _ in " " + token][1:]
    owners = [
        -1 if special else owner_at[start]
        for (start, _), special in zip(encoded["offset_mapping"], encoded["special_tokens_mask"])
    ]
    return {"ids": encoded["input_ids"], "owners": owners}


@torch.no_grad()
def token_vectors(model, pieces):
    """[layers, tokens, width], from a run on this formula alone."""
    states = torch.cat(model(torch.tensor([pieces["ids"]]), output_hidden_states=True).hidden_states)
    owners = torch.tensor(pieces["owners"])
    return torch.stack([states[:, owners == token].mean(1) for token in range(owners.max() + 1)], 1)


def write_reference(name, formulas, out, states=None):
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    pieces = [pieces_of(tokenizer, tokens) for tokens in formulas]
    layers = torch.cat([token_vectors(model, formula) for formula in pieces[:states]], 1)
    tensors = {f"layer.{index}": layer.clone() for index, layer in enumerate(layers)}
    save_file(tensors, out, {"pieces": json.dumps(pieces), "tokens": json.dumps(formulas)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("model", "tokens", "out"):
        parser.add_argument(argument)
    parser.add_argument("--states", type=int)
    args = parser.parse_args()
    write_reference(args.model, json.loads(Path(args.tokens).read_text("utf8")), args.out, args.states)
