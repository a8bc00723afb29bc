"""Writes tiny random checkpoints to test/fixtures, each with what transformers computes from it.

A folder that is already there is left alone. Delete it to have it made again.
"""

import io
import json
import re
import shutil
import tempfile
from pathlib import Path

import sentencepiece
import torch
import transformers as hf
from encoder_reference import pieces_of, token_vectors, write_reference
from tokenizers import ByteLevelBPETokenizer, processors

FIXTURES = Path(__file__).parent.parent / "fixtures"
SIZES = dict(hidden_size=16, num_hidden_layers=2, num_attention_heads=4, intermediate_size=24)
SMALLER = dict(hidden_size=8, num_hidden_layers=1, num_attention_heads=2)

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
    if (FIXTURES / name).exists():
        return
    torch.manual_seed(0)
    model = model_class(model_class.config_class(vocab_size=len(tokenizer), **SIZES, **settings))
    # A fresh model has zero biases and unit gains, which would hide a mix-up among them.
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    folder = FIXTURES / name
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    write_reference(folder, FORMULAS, folder / "expected.safetensors")


def written(text):
    """Each command or character is a token, spacing is none, and \\RR is a macro of four."""
    tokens, spans = [], []
    for match in re.finditer(r"\\[a-zA-Z]+|\\.|\S[\u0300-\u036f\u20d7]?", text):
        parts = {r"\,": [], r"\RR": [r"\mathbb", "{", "R", "}"]}.get(match[0], [match[0]])
        tokens += parts
        spans += [[len(text[:at].encode("utf-16-le")) // 2 for at in match.span()]] * len(parts)
    return {"text": text, "tokens": tokens, "spans": spans}


# Hidden states are kept for the first three.
MIXED = [
    written(r"\frac{xy}{14}\,\in\RR"),
    FORMULAS[1],
    written(r"cases+ÉA\leq𝔽"),
    *FORMULAS[2:7],
    written("f''(x)+g'''  =\t\\left(\\le \\LEQ\\left[\n"),
    written(" α≤É−x²𝔽中文v⃗e\u0301…ﬁ☃☃ ΑΣ𝄞"),
    written(r"a <mask> b[MASK] [MATH] c \sin  d \sinh if xif [math]"),
]
ADDED = [r"\le", r"\leq", r"\left(", r"\left[", r"\frac"]


def write_json(path, content):
    path.write_text(json.dumps(content, ensure_ascii=False) + "\n", "utf8")


def word_piece_files(folder):
    vocabulary = word_pieces(False).get_vocab()
    (folder / "vocab.txt").write_text("".join(f"{piece}\n" for piece in sorted(vocabulary, key=vocabulary.get)), "utf8")
    added = [*ADDED, "[MATH]"]
    write_json(folder / "added_tokens.json", {token: len(vocabulary) + at for at, token in enumerate(added)})
    write_json(folder / "special_tokens_map.json", {"additional_special_tokens": ["[MATH]"]})


def byte_pair_files(folder):
    model = json.loads((FIXTURES / "tiny-roberta/tokenizer.json").read_text("utf8"))["model"]
    write_json(folder / "vocab.json", model["vocab"])
    (folder / "merges.txt").write_text("#version: 0.2\n" + "".join(f"{a} {b}\n" for a, b in model["merges"]), "utf8")
    flags = {"[MATH]": {"rstrip": True, "special": True}, r"\sin": {"lstrip": True}, "if": {"single_word": True}}
    size = len(model["vocab"])
    added = [token for token in [*ADDED, *flags] if token not in model["vocab"]]
    ids = {**model["vocab"], **{token: size + at for at, token in enumerate(added)}}
    decoder = {ids[token]: {"content": token, **flags.get(token, {})} for token in [*ADDED, *flags]}
    write_json(folder / "tokenizer_config.json", {"added_tokens_decoder": decoder, "add_prefix_space": True})


def sentence_piece_files(name, **settings):
    def write(folder):
        model = io.BytesIO()
        lines = [" ".join(COMMON), *(" ".join(tokens) for tokens in FORMULAS[:6]), r'xy }{ }{ xy " α ≤ 𝄞 F \, \in \RR']
        with tempfile.TemporaryDirectory() as rules:
            # The usual table of replacements takes 240 kB.
            Path(rules, "rules.tsv").write_text("B2\t32\n2026\t2E 2E 2E\n1D53D\t46\n65 301\tE9\n9\t20\n")
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(lines * 2), model_writer=model, vocab_size=120, hard_vocab_limit=False,
                character_coverage=1, split_by_unicode_script=False, normalization_rule_tsv=f"{rules}/rules.tsv",
                minloglevel=2, **settings,
            )  # fmt: skip
        (folder / name).write_bytes(model.getvalue())

    return write


def as_bin(folder, state, zipped=True):
    """With a transposed matrix, and two tensors that lie in one storage, as PyTorch keeps them."""
    state = state.copy()
    matrix = next(name for name in state if re.search(r"(intermediate.dense|ffn|lin1).weight", name))
    state[matrix] = state[matrix].T.contiguous().T
    first, second = [name for name in state if name.endswith("bias")][:2]
    joined = torch.cat([state[first], state[second]])
    state[first], state[second] = joined.split([len(state[first]), len(state[second])])
    torch.save(state, folder / "pytorch_model.bin", _use_new_zipfile_serialization=zipped)


def as_old_stream(folder, model):
    state = model.state_dict()
    for name in [name for name in state if "LayerNorm" in name]:
        state[name.replace("weight", "gamma").replace("bias", "beta")] = state.pop(name)
    state["bert.embeddings.position_ids"] = torch.arange(4).expand(1, -1)
    as_bin(folder, state, zipped=False)


def as_bin_shards(folder, model):
    state = dict(model.bfloat16().named_parameters())
    files = {name: f"pytorch_model-0000{1 + at % 2}-of-00002.bin" for at, name in enumerate(state)}
    for file in set(files.values()):
        torch.save({name: state[name] for name in state if files[name] == file}, folder / file)
    write_json(folder / "pytorch_model.bin.index.json", {"metadata": {}, "weight_map": files})


def save_form(name, model_class, tokenizer_files, weight_files, **settings):
    """A checkpoint whose tokenizer has no tokenizer.json. The one that Python makes of it goes beside it."""
    folder = FIXTURES / name
    if folder.exists():
        return
    folder.mkdir()
    tokenizer_files(folder)
    config = model_class.config_class(**{"max_position_embeddings": 96, **SMALLER, **settings})
    config.save_pretrained(folder)
    tokenizer = hf.AutoTokenizer.from_pretrained(folder)
    config.vocab_size = len(tokenizer)
    config.architectures = [model_class.__name__]
    config.save_pretrained(folder)
    torch.manual_seed(0)
    model = model_class(config)
    for key, parameter in model.named_parameters():
        if not (settings.get("sinusoidal_pos_embds") and "position" in key):
            torch.nn.init.normal_(parameter, std=0.5)
    weight_files(folder, model)
    # transformers no longer loads the stream format, so there the model that was saved stands in.
    unsaved = model.base_model if weight_files is as_old_stream else None
    write_reference(folder, MIXED, folder / "expected.safetensors", states=3, model=unsaved)
    if list(folder.glob("*.model")):
        with tempfile.TemporaryDirectory() as saved:
            tokenizer.save_pretrained(saved)
            write_json(folder / "converted.json", json.loads(Path(saved, "tokenizer.json").read_text("utf8")))


def save_activations():
    """What the tiny BERT gives for one formula under each activation."""
    path = FIXTURES / "tiny-activations.json"
    if path.exists():
        return
    names = "gelu_python gelu_new gelu_fast gelu_accurate gelu_pytorch_tanh quick_gelu relu silu swish mish tanh"
    folder, vectors = FIXTURES / "tiny-bert", {}
    pieces = pieces_of(hf.AutoTokenizer.from_pretrained(folder), ["x"])
    for name in names.split():
        model = hf.AutoModel.from_pretrained(folder, hidden_act=name).eval()
        vectors[name] = [round(value, 7) for value in token_vectors(model, pieces)[-1, 0].tolist()]
    write_json(path, vectors)


save("tiny-bert", hf.BertModel, word_pieces(False), max_position_embeddings=160)
uncased = word_pieces(True)
uncased.add_tokens([r"\le", r"\leq", r"\left(", r"\left[", r"\frac"])
save("tiny-bert-uncased", hf.BertForMaskedLM, uncased, max_position_embeddings=160)
save("tiny-roberta", hf.RobertaForMaskedLM, byte_pairs(), max_position_embeddings=162, type_vocab_size=1, layer_norm_eps=1e-5)

save_activations()
save_form("tiny-bert-stream", hf.BertForPreTraining, word_piece_files, as_old_stream, intermediate_size=12)
save_form("tiny-roberta-shards", hf.RobertaForMaskedLM, byte_pair_files, as_bin_shards, intermediate_size=12)
save_form(
    "tiny-distilbert", hf.DistilBertForMaskedLM, word_piece_files,
    lambda folder, model: model.bfloat16().save_pretrained(folder, max_shard_size="4KB"),
    hidden_dim=12, sinusoidal_pos_embds=True,
)  # fmt: skip
save_form(
    "tiny-xlm-roberta", hf.XLMRobertaModel, sentence_piece_files("sentencepiece.bpe.model"),
    lambda folder, model: model.half().save_pretrained(folder),
    intermediate_size=12, type_vocab_size=1, layer_norm_eps=1e-5,
)  # fmt: skip
albert_pieces = sentence_piece_files(
    "spiece.model", pad_id=0, unk_id=1, bos_id=-1, eos_id=-1,
    control_symbols=["[CLS]", "[SEP]", "[MASK]"], user_defined_symbols=["(", ")", '"'],
)  # fmt: skip
save_form(
    "tiny-albert", hf.AlbertForMaskedLM, albert_pieces,
    lambda folder, model: as_bin(folder, model.half().state_dict()),
    intermediate_size=12, embedding_size=4, num_hidden_layers=3, num_hidden_groups=2, inner_group_num=2,
)  # fmt: skip


def trained_byte_pairs(specials):
    trainer = ByteLevelBPETokenizer()
    trainer.train_from_iterator([" ".join(COMMON)] * 2, 300, special_tokens=specials, show_progress=False)
    return trainer


def byte_pairs_of(tokenizer_class):
    """GPT-2's kind, which puts nothing around a text."""
    model = json.loads(trained_byte_pairs(["<|endoftext|>", "<|padding|>"]).to_str())["model"]
    return tokenizer_class(model["vocab"], [tuple(pair) for pair in model["merges"]])


def framed_byte_pairs(specials, single, pair):
    trainer = trained_byte_pairs(specials)
    frame = [(token, at) for at, token in enumerate(specials)]
    trainer.post_processor = processors.TemplateProcessing(single, pair, frame)
    return hf.PreTrainedTokenizerFast(tokenizer_object=trainer._tokenizer)


def mpnet_pieces():
    pieces = ["<s>", "<pad>", "</s>", "<mask>", *sorted(word_pieces(True).get_vocab())]
    return hf.MPNetTokenizer({piece: index for index, piece in enumerate(pieces)})


def save_family(name, model_class, tokenizer, **settings):
    """In bfloat16, to be small. Without a tokenizer, it borrows that of tiny-llama."""
    folder = FIXTURES / name
    if folder.exists():
        return
    lender = folder if tokenizer else FIXTURES / "tiny-llama"
    if tokenizer:
        tokenizer.save_pretrained(folder)
        write_json(folder / "tokenizer.json", json.loads((folder / "tokenizer.json").read_text("utf8")))
    vocabulary = len(hf.AutoTokenizer.from_pretrained(lender))
    sizes = {**SIZES, "vocab_size": vocabulary, "max_position_embeddings": 192}
    if model_class.config_class is hf.GPT2Config:
        sizes["n_inner"] = sizes.pop("intermediate_size")
    torch.manual_seed(0)
    model = model_class(model_class.config_class(**{**sizes, **settings}))
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    model.bfloat16().save_pretrained(folder)
    (folder / "generation_config.json").unlink(missing_ok=True)
    write_reference(folder, MIXED[:5], folder / "expected.safetensors", states=3, lender=lender)


def edited_copy(name, edits, into):
    """As a user would edit config.json. The value "absent" removes a key."""
    shutil.copytree(FIXTURES / name, into, dirs_exist_ok=True)
    config = {**json.loads(Path(into, "config.json").read_text()), **edits}
    write_json(Path(into, "config.json"), {key: value for key, value in config.items() if value != "absent"})
    return into


def write_rows(path, rows):
    path.write_text("[\n" + ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows) + "\n]\n")


@torch.no_grad()
def save_variants(variants):
    """The last layer's state at the last of some fixed pieces, under edits of each config."""
    path = FIXTURES / "tiny-variants.json"
    if path.exists():
        return
    rows = []
    for name, all_edits in variants.items():
        # MPNet's biases change up to a distance of 128.
        length = 140 if name == "tiny-mpnet" else 24
        ids = torch.tensor([[5 + 7 * at % 200 for at in range(length)]])
        for edits in [{}, *all_edits]:
            with tempfile.TemporaryDirectory() as folder:
                model = hf.AutoModel.from_pretrained(edited_copy(name, edits, folder), dtype=torch.float32)
                state = model.eval()(ids, output_hidden_states=True).hidden_states[-1][0, -1]
            rows.append([name, edits, length, [round(value, 6) for value in state[:8].tolist()]])
    write_rows(path, rows)


def save_initial_statistics(names):
    """Of each parameter of a wider, fresh model: its mean, deviation, largest size and rows of zeros."""
    path = FIXTURES / "tiny-initial.json"
    if path.exists():
        return
    rows = []
    for name in names:
        edits = {"n_embd" if name == "tiny-gpt2" else "hidden_size": 128, "initializer_range": 0.05}
        with tempfile.TemporaryDirectory() as folder:
            torch.manual_seed(0)
            config = hf.AutoConfig.from_pretrained(edited_copy(name, edits, folder))
            model = hf.AutoModel.from_config(config, dtype=torch.float32)
        statistics = {}
        for key, values in model.named_parameters():
            if not key.startswith("pooler"):
                zero_rows = (values == 0).all(1).nonzero().flatten().tolist() if values.dim() == 2 else []
                statistics[key] = [*(round(x.item(), 4) for x in (values.mean(), values.std(), values.abs().max())), zero_rows]
        rows.append([name, edits, statistics])
    write_rows(path, rows)


def rope(**keys):
    return {"rope_parameters": {"rope_theta": 100.0, **keys}}


def older_rope(**keys):
    return {"rope_parameters": "absent", **keys}


ENDS = dict(bos_token_id=0, eos_token_id=0)
GROUPED = dict(num_key_value_heads=2, bos_token_id=0, eos_token_id=1, tie_word_embeddings=True, **rope())
SLIDING_FIRST = ["sliding_attention", "full_attention"]
save_family("tiny-gpt2", hf.GPT2LMHeadModel, byte_pairs_of(hf.GPT2Tokenizer), **ENDS)
save_family(
    "tiny-gpt-neox", hf.GPTNeoXForSequenceClassification, byte_pairs_of(hf.GPTNeoXTokenizer),
    num_attention_heads=2, pad_token_id=1, **ENDS, **rope(partial_rotary_factor=0.5),
)  # fmt: skip
save_family(
    "tiny-llama", hf.LlamaForCausalLM, framed_byte_pairs(["<s>", "</s>"], "<s> $A", "<s> $A <s> $B"),
    head_dim=8, attention_bias=True, mlp_bias=True, pad_token_id=1, **GROUPED,
)  # fmt: skip
save_family("tiny-mistral", hf.MistralModel, None, sliding_window=5, **{**GROUPED, "num_key_value_heads": 1})
save_family("tiny-qwen2", hf.Qwen2ForTokenClassification, None, **GROUPED)
save_family("tiny-qwen3", hf.Qwen3ForCausalLM, None, head_dim=6, attention_bias=True, **GROUPED)
save_family(
    "tiny-modernbert", hf.ModernBertForMaskedLM,
    framed_byte_pairs(["[CLS]", "[SEP]", "[PAD]"], "[CLS] $A [SEP]", "[CLS] $A [SEP] $B [SEP]"),
    num_attention_heads=2, local_attention=6, norm_bias=True, attention_bias=True, mlp_bias=True,
    bos_token_id=0, cls_token_id=0, eos_token_id=1, sep_token_id=1, pad_token_id=2,
)  # fmt: skip
save_family("tiny-mpnet", hf.MPNetForMaskedLM, mpnet_pieces())

VARIANTS = {
    "tiny-gpt2": [
        {"scale_attn_weights": False},
        {"scale_attn_by_inverse_layer_idx": True, "reorder_and_upcast_attn": True},
        {"activation_function": "relu", "layer_norm_epsilon": 0.1},
    ],
    "tiny-gpt-neox": [
        {"use_parallel_residual": False},
        {"attention_bias": False, "hidden_act": "relu", "layer_norm_eps": 0.1},
        older_rope(),
        older_rope(rotary_pct=1.0, rotary_emb_base=50, rope_scaling={"type": "linear", "factor": 2.0}),
        rope(rope_type="yarn", factor=4.0, partial_rotary_factor=0.75),
    ],
    "tiny-llama": [
        {"attention_bias": False},
        {"mlp_bias": False, "hidden_act": "gelu", "rms_norm_eps": 0.1},
        {"sliding_window": 3},
        older_rope(),
        older_rope(rope_theta=30.0, rope_scaling=None),
        older_rope(rope_theta=30.0, rope_scaling={"type": "linear", "factor": 3.0}),
        {"rope_theta": 30.0},
        {"rope_scaling": {"rope_type": "linear", "factor": 3.0}},
        rope(rope_type="dynamic", factor=4.0),
        rope(rope_type="llama3", factor=8.0, low_freq_factor=1.0, high_freq_factor=4.0, original_max_position_embeddings=64),
        rope(rope_type="yarn", factor=4.0, original_max_position_embeddings=48),
        rope(rope_type="yarn", factor=None, original_max_position_embeddings=64, beta_fast=4, beta_slow=0.5, truncate=False),
        rope(rope_type="yarn", factor=4.0, mscale=2.0, mscale_all_dim=0.5),
        rope(rope_type="yarn", factor=4.0, attention_factor=0.7),
        {**rope(rope_type="longrope", short_factor=[1, 1.5, 2, 3], long_factor=[4, 5, 6, 7]), "original_max_position_embeddings": 24},
    ],
    "tiny-mistral": [{"sliding_window": None}, {"sliding_window": 1}, {"layer_types": SLIDING_FIRST, "head_dim": 4}],
    "tiny-qwen2": [
        {"sliding_window": 4, "max_window_layers": 0, "layer_types": "absent"},
        {"use_sliding_window": True, "sliding_window": 4, "max_window_layers": 1, "layer_types": "absent"},
    ],
    "tiny-qwen3": [{"attention_bias": False}, {"use_sliding_window": True, "sliding_window": 4, "layer_types": SLIDING_FIRST}],
    "tiny-modernbert": [
        {"norm_bias": False, "hidden_activation": "silu", "norm_eps": 0.1},
        {"attention_bias": False, "local_attention": 9},
        {"mlp_bias": False, "layer_types": SLIDING_FIRST},
        {"sliding_window": 1},
        older_rope(layer_types="absent", global_rope_theta=50.0, local_rope_theta=5.0),
        older_rope(layer_types="absent", global_attn_every_n_layers=1, rope_scaling={"rope_type": "linear", "factor": 2.0}),
        {"rope_parameters": {"full_attention": {"rope_type": "yarn", "factor": 4.0}, "sliding_attention": {"rope_theta": 5.0}}},
    ],
    "tiny-mpnet": [{"hidden_act": "relu", "layer_norm_eps": 0.1, "pad_token_id": 0}],
}  # fmt: skip
save_variants(VARIANTS)
save_initial_statistics(VARIANTS)
