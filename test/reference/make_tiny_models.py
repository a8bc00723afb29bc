"""Writes tiny random checkpoints to test/fixtures, each with what transformers computes from it."""

import json
from pathlib import Path

import torch
import transformers as hf
from encoder_reference import write_reference
from tokenizers import ByteLevelBPETokenizer

FIXTURES = Path(__file__).parent.parent / "fixtures"
SIZES = dict(hidden_size=16, num_hidden_layers=2, num_attention_heads=4, intermediate_size=24)

FORMULAS = [
    text.split()
    for text in [
        r"x",
        r"A \cup B = C",
        r"\frac { 1 } { x ( y - z ) } \leq 3.14159",
        r"\left( \alpha + \beta \right) ^ { 12 } \le \left[ n ! \right]",
        r"\begin{cases} 0 & \text{ if x's odd } \\ 1 \end{cases}",
        r"f ' ' ( x ) \# \% \{ \} _ ~",
        "α ≤ É − x² 𝔽 中 v⃗ e\u0301",
        " + ".join(rf"\sin a _ {index}" for index in range(8)),
    ]
]
COMMON = r"\cup \frac \left( \right) \alpha \sin begin cases if 14 a b f n x y z 1 2 3".split()


def word_pieces(lowercase):
    letters = [chr(code) for code in range(33, 127)] + ["α", "≤", "É", "中"]
    words = ["cup", "frac", "left", "right", "al", "##pha", "sin", "begin", "case", "14"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *("##" + c for c in letters), *words]
    return hf.BertTokenizer({piece: index for index, piece in enumerate(pieces)}, do_lower_case=lowercase)


def byte_pairs():
    trainer = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    trainer.train_from_iterator([" ".join(COMMON)] * 2, 330, special_tokens=specials, show_progress=False)
    model = json.loads(trainer.to_str())["model"]
    return hf.RobertaTokenizer(model["vocab"], [tuple(pair) for pair in model["merges"]])


def save(name, model_class, tokenizer, **settings):
    torch.manual_seed(0)
    model = model_class(model_class.config_class(vocab_size=len(tokenizer), **SIZES, **settings))
    # A fresh model has zero biases and unit gains, which would hide a mix-up among them.
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    folder = FIXTURES / name
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    write_reference(folder, FORMULAS, folder / "expected.safetensors")


save("tiny-bert", hf.BertModel, word_pieces(False), max_position_embeddings=160)
uncased = word_pieces(True)
uncased.add_tokens([r"\le", r"\leq", r"\left(", r"\left[", r"\frac"])
save("tiny-bert-uncased", hf.BertForMaskedLM, uncased, max_position_embeddings=160)
save("tiny-roberta", hf.RobertaForMaskedLM, byte_pairs(), max_position_embeddings=162, type_vocab_size=1, layer_norm_eps=1e-5)
