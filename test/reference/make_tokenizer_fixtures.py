"""Writes test/fixtures/tokenizers.json: small tokenizers, and what Python makes of texts with each.

    python make_tokenizer_fixtures.py [TEXTS.json OUT.json]

With a list of other texts, it writes the same cases for those. A case names one of the shared
vocabularies, and gives the rest of a tokenizer.json. One with `files` is loaded by AutoTokenizer.
Each text's pieces are written as "id,start,end id,start,end", in UTF-16 units.
"""

import json
import sys
import tempfile
from itertools import product
from pathlib import Path

from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import AutoTokenizer

ROOT = Path(__file__).parents[2]
FORMULAS = (ROOT / "datasets/sample/formulas.txt").read_text().splitlines()
TEXTS = [
    *FORMULAS[:3],
    r"\frac { \pi } { 2 } ++ 1234",
    " a  12--b,,  ",
    "X'S it'll\t2\r\n\ny",
    "∀∃ε𝔸²½٣ x₁ 数学",
    "e\u0301É İΣ ﬁ\u00a0ㄱㅏ",
    "a\u0085b\ufeffc\u200d\x01▁_",
    "<s> x</s>y <m> ab cab",
    "",
]
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
SPECIAL = ["<unk>", "<s>", "</s>"]


def step(kind, **options):
    return {"type": kind, **options}


def trained(model, trainer, splitter):
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = splitter
    tokenizer.train_from_iterator(FORMULAS[:300] + [r"\frac { \pi } ++ 1234  12--b,, it'll X'S"] * 20, trainer)
    saved = json.loads(tokenizer.to_str())["model"]
    return {key: saved[key] for key in ("type", "vocab", "merges") if key in saved}


def pairs(splitter, size=170, special=SPECIAL, **options):
    trainer = trainers.BpeTrainer(vocab_size=size, special_tokens=special, show_progress=False, **options)
    return trained(models.BPE(), trainer, splitter)


def vocabularies():
    """Merges may cross any boundary, so that a wrong split shows in the ids too."""
    whole_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    marked = pre_tokenizers.Metaspace(split=False)
    words = pre_tokenizers.WhitespaceSplit()
    quiet = {"special_tokens": SPECIAL, "show_progress": False}
    unigram = trained(models.Unigram(), trainers.UnigramTrainer(vocab_size=130, unk_token="<unk>", **quiet), marked)
    scored = [[piece, round(score, 3)] for piece, score in unigram["vocab"]] + [["𝔸²", -9.0]]
    bytewise = pairs(whole_bytes, 380, [], initial_alphabet=pre_tokenizers.ByteLevel.alphabet())
    for piece in ("<|endoftext|>", "Ġcab"):
        bytewise["vocab"][piece] = len(bytewise["vocab"])
    return {
        "plain": {**pairs(None), "unk_token": "<unk>"},
        "bytes": bytewise,
        "marked": {**pairs(marked, 430, SPECIAL + BYTES), "unk_token": "<unk>"},
        "affixed": {
            **pairs(words, 300, continuing_subword_prefix="##", end_of_word_suffix="</w>"),
            **{"unk_token": "<unk>", "continuing_subword_prefix": "##", "end_of_word_suffix": "</w>"},
        },
        "wordPiece": {
            **trained(models.WordPiece(), trainers.WordPieceTrainer(vocab_size=220, **quiet), words),
            **{"unk_token": "<unk>", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
        },
        "wordLevel": {
            **trained(models.WordLevel(), trainers.WordLevelTrainer(vocab_size=30, **quiet), words),
            "unk_token": "<unk>",
        },
        "unigram": step("Unigram", vocab=scored + [[piece, 0.0] for piece in BYTES], unk_id=0),
    }


def byte_level(prefix=False, regex=True):
    return step("ByteLevel", add_prefix_space=prefix, trim_offsets=True, use_regex=regex)


def split(pattern, behavior="Isolated", invert=False, kind="Regex"):
    return step("Split", pattern={kind: pattern}, behavior=behavior, invert=invert)


def replace(pattern, content, kind="Regex"):
    return step("Replace", pattern={kind: pattern}, content=content)


def metaspace(scheme, splits):
    return step("Metaspace", replacement="▁", prepend_scheme=scheme, split=splits)


def in_turn(*steps):
    return step("Sequence", pretokenizers=list(steps))


def added(content, number, **flags):
    unset = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    return {"id": number, "content": content, **unset, **flags}


def template(single, pair, **special):
    def items(text):
        return [
            {"Sequence": {"id": word[1], "type_id": 0}} if word[0] == "$" else {"SpecialToken": {"id": word, "type_id": 0}}
            for word in text.split()
        ]

    defined = {name: {"id": name, "ids": ids, "tokens": [name] * len(ids)} for name, ids in special.items()}
    return step("TemplateProcessing", single=items(single), pair=items(pair), special_tokens=defined)


def case(vocabulary, offsets="equal", files=None, **definition):
    """`offsets` says how ours stand to Python's: "equal", "wider", or "none" where Python's are off."""
    return {"vocabulary": vocabulary, "offsets": offsets, "definition": definition, **({"files": files} if files else {})}


BEHAVIORS = ["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
LLAMA3 = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
QWEN2 = LLAMA3.replace("{1,3}", "")
POSSESSIVE = r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s+(?!\S)|\s"
PATTERNS = [POSSESSIVE, r"\d+|\h|\s", r"[[:punct:]&&[^\\]]|\p{Han}+", r"(?>a|ab)\z|^.|(?<=\\)[a-z]+", r"(?=[0-9])|-*"]
SPECIAL_TOKENS = [added(content, number, special=True) for number, content in enumerate(SPECIAL)]


def step_cases():
    splitters = [
        *[split(r"[-+, ]|\d", behavior, invert) for behavior, invert in product(BEHAVIORS, [False, True])],
        *[step("Punctuation", behavior=behavior) for behavior in BEHAVIORS],
        *[step("Digits", individual_digits=each) for each in (False, True)],
        *[split(pattern) for pattern in PATTERNS],
        *[split(pattern) for pattern in (r"\w+", r"[\w-]+|\\w", r"[^\W\d]\B", r"\W\b")],
        split(PATTERNS[-1], "MergedWithNext"),
        split("+", "MergedWithPrevious", kind="String"),
        *[step(kind) for kind in ("BertPreTokenizer", "Whitespace", "WhitespaceSplit", "Punctuation")],
        step("CharDelimiterSplit", delimiter="-"),
        step("FixedLength", length=3),
    ]
    yield from (case("plain", pre_tokenizer=splitter, model={"fuse_unk": True}) for splitter in splitters)
    for scheme, splits in product(["always", "first", "never"], [False, True]):
        yield case("marked", pre_tokenizer=metaspace(scheme, splits), added_tokens=SPECIAL_TOKENS)
    for prefix, regex in product([False, True], repeat=2):
        yield case("bytes", pre_tokenizer=byte_level(prefix, regex))

    def bert(clean, chinese, accents, lower):
        return step("BertNormalizer", clean_text=clean, handle_chinese_chars=chinese, strip_accents=accents, lowercase=lower)

    exact = [
        *[bert(True, True, None, True), bert(False, False, True, False), bert(True, False, False, True)],
        *[step(kind) for kind in ("Lowercase", "StripAccents", "Nmt")],
        *[step("Strip", strip_left=left, strip_right=not left) for left in (False, True)],
        step("Prepend", prepend="$ "),
    ]
    # Python gives what replaces several characters to one of them.
    joining = [
        *[step(kind) for kind in ("NFC", "NFD", "NFKC", "NFKD")],
        *[replace(r"\s+", "$&"), replace("++", "", "String"), replace(r"(?<=\d)x*", "-")],
    ]
    for normalizer in exact + joining:
        offsets = "equal" if normalizer in exact else "wider"
        yield case("bytes", offsets, normalizer=normalizer, pre_tokenizer=byte_level(regex=False))
    yield case("bytes", normalizer=step("ByteLevel"))


def model_cases(shared):
    words = step("WhitespaceSplit")
    marked = metaspace("always", False)
    as_strings = [" ".join(pair) for pair in shared["bytes"]["merges"]]
    yield case("bytes", pre_tokenizer=byte_level(), model={"merges": as_strings, "dropout": 0.0})
    yield case("bytes", pre_tokenizer=byte_level(), model={"ignore_merges": True})
    yield case("plain")
    # After a character that it drops, Python's offsets are too early.
    yield case("plain", "none", model={"unk_token": None})
    yield case("marked", pre_tokenizer=marked, model={"byte_fallback": True, "fuse_unk": True})
    yield case("plain", model={"byte_fallback": True})
    yield case("affixed", pre_tokenizer=words)
    yield case("affixed", pre_tokenizer=words, model={"fuse_unk": True})
    yield case("wordPiece", pre_tokenizer=words)
    yield case("wordPiece", pre_tokenizer=words, model={"max_input_chars_per_word": 4})
    yield case("wordPiece", pre_tokenizer=words, model={"continuing_subword_prefix": ""})
    yield case("wordLevel", pre_tokenizer=words)
    yield case("unigram", pre_tokenizer=marked)
    yield case("unigram", pre_tokenizer=marked, model={"byte_fallback": True})

    ends = {"cls": ["<s>", 7], "sep": ["</s>", 8]}
    for processor in [
        step("BertProcessing", **ends),
        step("RobertaProcessing", **ends, trim_offsets=True, add_prefix_space=False),
        step("Sequence", processors=[byte_level(), template("two $A one", "one $A two $B", one=[5], two=[6, 7])]),
    ]:
        yield case("wordLevel", pre_tokenizer=words, post_processor=processor)

    first = len(shared["plain"]["vocab"])
    for flags in [[], ["lstrip"], ["rstrip"], ["single_word"], ["normalized"], ["lstrip", "rstrip", "normalized"]]:
        contents = ["<m>", "cab", "x's", "2--b", "\\frac { \\pi }"]
        tokens = [added(content, first + at, **dict.fromkeys(flags, True)) for at, content in enumerate(contents)]
        yield case("plain", normalizer=step("Lowercase"), added_tokens=tokens)


def class_cases(shared):
    def files(model_type, name=None, bare=False, **settings):
        stated = {**settings, **({"tokenizer_class": name} if name else {})}
        return {"bare": bare, "config": {"model_type": model_type}, "settings": stated}

    start = template("<s> $A", "<s> $A <s> $B", **{"<s>": [1]})
    llama2 = {
        "normalizer": step("Sequence", normalizers=[step("Prepend", prepend="▁"), replace(" ", "▁", "String")]),
        "model": {"byte_fallback": True, "fuse_unk": True},
        "post_processor": start,
        "added_tokens": SPECIAL_TOKENS,
    }
    for loading in [
        files("llama", "LlamaTokenizer", add_bos_token=False, add_eos_token=True),
        files("llama", "LlamaTokenizerFast", legacy=True),
        files("llama", "LlamaTokenizer", add_prefix_space=False),
        files("llama", "LlamaTokenizer", split_special_tokens=True),
        files("llama", "CodeLlamaTokenizer", legacy=True),
        files("mistral", "LlamaTokenizer", legacy=False),
    ]:
        yield case("marked", files=loading, **llama2)
    mistral = {**llama2, "normalizer": None, "pre_tokenizer": metaspace("first", False)}
    yield case("marked", files=files("mistral", "LlamaTokenizer", legacy=True), **mistral)

    end = shared["bytes"]["vocab"]["<|endoftext|>"]
    common = {"added_tokens": [added("<|endoftext|>", end, special=True)]}
    start = template("<|endoftext|> $A", "<|endoftext|> $A <|endoftext|> $B", **{"<|endoftext|>": [end]})
    llama3 = {
        "pre_tokenizer": in_turn(split(LLAMA3), byte_level(regex=False)),
        "model": {"ignore_merges": True},
        "post_processor": step("Sequence", processors=[byte_level(True), start]),
    }
    for loading in [
        files("llama", "PreTrainedTokenizerFast", add_prefix_space=True),
        files("llama", "LlamaTokenizerFast"),
        files("gpt_neox", add_bos_token=True),
    ]:
        yield case("bytes", "wider", loading, **llama3, **common)
    qwen2 = {"normalizer": step("NFC"), "pre_tokenizer": in_turn(split(QWEN2), byte_level(regex=False))}
    for loading in [files("qwen3", "Qwen2Tokenizer"), files("qwen2", "LlamaTokenizerFast")]:
        yield case("bytes", "wider", loading, **qwen2, **common)
    digits = in_turn(step("Digits", individual_digits=True), byte_level())
    yield case("bytes", files=files("llama", "GPT2Tokenizer"), pre_tokenizer=digits, **common)
    for loading in [
        files("gpt2", bare=True),
        files("gpt2", bare=True, add_bos_token=True, add_prefix_space=True),
        files("qwen2", bare=True, add_eos_token=True),
        files("llama", "Qwen2Tokenizer", bare=True, add_prefix_space=True),
    ]:
        yield case("bytes", "wider", loading)
    yield case("wordPiece", files=files("mpnet", bare=True, unk_token="<unk>"))


def auto_tokenizer(definition, files):
    with tempfile.TemporaryDirectory() as name:
        folder, model = Path(name), definition["model"]
        (folder / "config.json").write_text(json.dumps(files["config"]))
        (folder / "tokenizer_config.json").write_text(json.dumps(files["settings"]))
        if not files["bare"]:
            (folder / "tokenizer.json").write_text(json.dumps(definition))
        elif "merges" in model:
            (folder / "vocab.json").write_text(json.dumps(model["vocab"]))
            (folder / "merges.txt").write_text("#version: 0.2\n" + "".join(f"{a} {b}\n" for a, b in model["merges"]))
        else:
            (folder / "vocab.txt").write_text("\n".join(sorted(model["vocab"], key=model["vocab"].get)))
        return AutoTokenizer.from_pretrained(folder).backend_tokenizer


def pieces(tokenizer, text):
    encoded = tokenizer.encode(text)
    units = [len(text[:at].encode("utf-16-le")) // 2 for at in range(len(text) + 1)]
    return " ".join(f"{id},{units[start]},{units[end]}" for id, (start, end) in zip(encoded.ids, encoded.offsets))


def answered(given, shared, texts):
    model = {**shared[given["vocabulary"]], **given["definition"].get("model", {})}
    definition = {"added_tokens": [], **given["definition"], "model": model}
    if "files" in given:
        tokenizer = auto_tokenizer(definition, given["files"])
    else:
        tokenizer = Tokenizer.from_str(json.dumps(definition))
    framed = {"single": tokenizer.encode("x").ids, "pair": tokenizer.encode("x", "2").ids}
    # Without its post-processor, it neither adds pieces nor trims offsets.
    tokenizer.post_processor = None
    return {**given, **framed, "pieces": [pieces(tokenizer, text) for text in texts]}


def main():
    texts, out = TEXTS, ROOT / "test/fixtures/tokenizers.json"
    if sys.argv[1:]:
        texts, out = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2])
    shared = vocabularies()
    cases = [answered(given, shared, texts) for given in [*step_cases(), *model_cases(shared), *class_cases(shared)]]
    compact = json.JSONEncoder(separators=(",", ":")).encode
    lines = ",\n".join(map(compact, cases))
    out.write_text(f'{{"texts":{compact(texts)},\n"vocabularies":{compact(shared)},\n"cases":[\n{lines}\n]}}\n')


if __name__ == "__main__":
    main()
