"""What Python's transformers makes of formulas.

    python encoder_reference.py [--states N] FORMULAS.json MODEL OUT.safetensors [MODEL OUT]...

A formula is a list of tokens, or {text, tokens, spans} with spans in UTF-16 units. OUT holds the
token vectors of the first N formulas as layer.0 to layer.L. Its metadata has the piece ids of all
formulas, and which pieces make up each token according to the tokenizer's offsets. A decoder reads
its start piece and the formula, and no other special piece.
"""

import argparse
import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

# One formula at a time gains little from threads, and they crawl on a busy machine.
torch.set_num_threads(1)


def encode(tokenizer, text, first):
    """The ids, and each piece's span in UTF-16 units, or None for a special piece."""
    encoded = tokenizer(text, add_special_tokens=first is None, return_offsets_mapping=True, return_special_tokens_mask=True)
    spans = []
    for piece, (start, end), special in zip(encoded.tokens(), encoded["offset_mapping"], encoded["special_tokens_mask"]):
        # ALBERT reads '' as one quotation mark, and the offsets name only the second of the two.
        if text[start : start + 1] == "'" and (piece.lstrip("▁").startswith('"') or piece == "▁"):
            run = text[:start][len(text[:start].rstrip("'")) :]
            start -= len(run) % 2
        spans.append(None if special else [len(text[:at].encode("utf-16-le")) // 2 for at in (start, end)])
    if first is None:
        return encoded["input_ids"], spans
    return [first, *encoded["input_ids"]], [None, *spans]


def spaced_pieces(tokenizer, tokens, first):
    ids, spans = encode(tokenizer, " ".join(tokens), first)
    # A piece that is only a space has an empty span, which lies where the next token begins.
    owner_at = [index for index, token in enumerate(tokens) for _ in (" " + token).encode("utf-16-le")[::2]][1:]
    return {"ids": ids, "owners": [owner_at[span[0]] if span else -1 for span in spans]}


def written_pieces(tokenizer, formula, first):
    ids, spans = encode(tokenizer, formula["text"], first)
    members = [
        [at for at, span in enumerate(spans) if span and max(start, span[0]) < min(end, span[1])]
        for start, end in formula["spans"]
    ]
    return {"ids": ids, "runs": [[group[0], group[-1] + 1] if group else [0, 0] for group in members]}


def start_piece(model, tokenizer):
    """None for an encoder."""
    if not any(getattr(module, "is_causal", False) for module in model.modules()):
        return None
    named = [tokenizer.bos_token_id, tokenizer.eos_token_id, model.config.bos_token_id]
    return next(piece for piece in named if piece is not None)


def pieces_of(tokenizer, formula, first=None):
    return (written_pieces if isinstance(formula, dict) else spaced_pieces)(tokenizer, formula, first)


@torch.no_grad()
def token_vectors(model, pieces):
    """[layers, tokens, width], from a run on this formula alone."""
    states = torch.cat(model(torch.tensor([pieces["ids"]]), output_hidden_states=True).hidden_states)
    if "runs" in pieces:
        return torch.stack([states[:, start:end].mean(1) for start, end in pieces["runs"]], 1)
    owners = torch.tensor(pieces["owners"])
    return torch.stack([states[:, owners == token].mean(1) for token in range(owners.max() + 1)], 1)


def write_reference(name, formulas, out, states=None, lender=None, model=None):
    tokenizer = AutoTokenizer.from_pretrained(lender or name)
    model = (model or AutoModel.from_pretrained(name, dtype=torch.float32)).eval()
    first = start_piece(model, tokenizer)
    pieces = [pieces_of(tokenizer, formula, first) for formula in formulas]
    layers = torch.cat([token_vectors(model, formula) for formula in pieces[:states]], 1)
    tensors = {f"layer.{index}": layer.clone() for index, layer in enumerate(layers)}
    compact = {"separators": (",", ":")}
    save_file(tensors, out, {"pieces": json.dumps(pieces, **compact), "tokens": json.dumps(formulas, **compact)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formulas")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--states", type=int)
    parser.add_argument("--tokenizer", help="the model whose tokenizer is borrowed")
    args = parser.parse_args()
    for model, out in zip(args.models[::2], args.models[1::2]):
        write_reference(model, json.loads(Path(args.formulas).read_text("utf8")), out, args.states, args.tokenizer)
