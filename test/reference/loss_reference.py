"""The loss of Python's transformers on each piece of some formulas.

    python loss_reference.py                        writes the fixtures that are missing
    python loss_reference.py MODEL FORMULAS.json    prints the losses of one model

A formula is a list of tokens. A decoder reads its start piece and predicts each next piece. An
encoder has every seventh piece masked, in seven passes.
"""

import json
import sys
from pathlib import Path

import torch
import transformers as hf
from encoder_reference import spaced_pieces, start_piece

FIXTURES = Path(__file__).parent.parent / "fixtures"
FORMULAS = [r"A \cup B = C".split(), r"\frac { 1 } { x ( y - z ) }".split()]
STRIDE = 7


def load(folder):
    causal = type(hf.AutoConfig.from_pretrained(folder)) not in hf.MODEL_FOR_MASKED_LM_MAPPING
    loader = hf.AutoModelForCausalLM if causal else hf.AutoModelForMaskedLM
    return loader.from_pretrained(folder, dtype=torch.float32).eval()


@torch.no_grad()
def losses(model, tokenizer, tokens, halved=None):
    """With `halved`, that module's output is halved at the formula's own pieces."""
    first = start_piece(model, tokenizer)
    pieces = spaced_pieces(tokenizer, tokens, first)
    ids = torch.tensor(pieces["ids"])
    own = [place for place, owner in enumerate(pieces["owners"]) if owner >= 0]
    gains = torch.ones(len(ids), 1)
    gains[own] = 0.5
    hook = halved and model.get_submodule(halved).register_forward_hook(lambda _, __, states: states * gains)
    found = {}
    for hidden in [own] if first is not None else [own[start::STRIDE] for start in range(min(STRIDE, len(own)))]:
        given, labels = ids.clone(), torch.full_like(ids, -100)
        labels[hidden] = ids[hidden]
        if first is None:
            given[hidden] = tokenizer.mask_token_id
        output = model(input_ids=given[None], labels=labels[None])
        each = [-output.logits[0, place - (first is not None)].log_softmax(0)[ids[place]].item() for place in hidden]
        assert abs(sum(each) / len(each) - output.loss.item()) < 1e-4
        found.update(zip(hidden, each))
    if hook:
        hook.remove()
    return [round(found[place], 5) for place in own]


def save_untied(name, like):
    folder = FIXTURES / "tiny-heads" / name
    if folder.exists():
        return
    config = hf.AutoConfig.from_pretrained(FIXTURES / like, tie_word_embeddings=False)
    loader = hf.AutoModelForMaskedLM if type(config) in hf.MODEL_FOR_MASKED_LM_MAPPING else hf.AutoModelForCausalLM
    torch.manual_seed(0)
    model = loader.from_config(config)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    model.bfloat16().save_pretrained(folder)
    (folder / "generation_config.json").unlink(missing_ok=True)


def save_adapter(name, base, **settings):
    from peft import LoraConfig, get_peft_model

    folder = FIXTURES / "tiny-heads" / name
    if folder.exists():
        return
    torch.manual_seed(0)
    model = get_peft_model(load(FIXTURES / base), LoraConfig(r=2, lora_alpha=3, **settings))
    for parameter in model.parameters():
        if parameter.requires_grad:
            parameter.data += 0.3 * torch.randn_like(parameter)
    model.save_pretrained(folder, save_embedding_layers=False)
    (folder / "README.md").unlink()
    config = json.loads((folder / "adapter_config.json").read_text())
    (folder / "adapter_config.json").write_text(json.dumps({**config, "base_model_name_or_path": f"lab/{base}"}) + "\n")


def case(folder, base=None, tokenizer=None, halved=None, mask=None):
    from peft import PeftModel

    own = (FIXTURES / folder / "tokenizer.json").exists()
    reader = hf.AutoTokenizer.from_pretrained(FIXTURES / (tokenizer or (folder if own else base or folder)))
    if mask:
        reader.mask_token = mask
    model = load(FIXTURES / (base or folder))
    if base:
        if len(reader) > model.config.vocab_size:
            model.resize_token_embeddings(len(reader), mean_resizing=False)
        model = PeftModel.from_pretrained(model, FIXTURES / folder).eval()
    settings = {"folder": folder, "base": base, "tokenizer": tokenizer, "mask": mask, "halved": halved and True}
    each = [losses(model, reader, tokens, halved) for tokens in FORMULAS]
    return {**{key: value for key, value in settings.items() if value}, "losses": each}


def save_fixtures():
    save_untied("neox-untied", "tiny-gpt-neox")
    save_untied("bert-untied", "tiny-bert-stream")
    save_adapter("tied-lora", "tiny-gpt2", target_modules=["wte", "c_fc", "lm_head"], fan_in_fan_out=True)
    save_adapter("saved-head", "tiny-llama", target_modules=["q_proj"], modules_to_save=["lm_head"])
    plain = "bert-uncased roberta roberta-shards distilbert albert mpnet gpt2 llama"
    cases = [
        *(case(f"tiny-{name}") for name in plain.split()),
        case("tiny-modernbert", mask="[PAD]"),
        case("tiny-qwen3", tokenizer="tiny-llama"),
        case("tiny-mistral", tokenizer="tiny-llama"),
        case("tiny-heads/neox-untied", tokenizer="tiny-gpt-neox"),
        case("tiny-heads/bert-untied", tokenizer="tiny-bert-stream"),
        case("tiny-heads/tied-lora", base="tiny-gpt2"),
        case("tiny-heads/saved-head", base="tiny-llama"),
        case("tiny-adapters/added-tokens", base="tiny-distilbert"),
        case("tiny-gpt2", halved="transformer.h.0"),
        case("tiny-roberta", halved="roberta.encoder.layer.0"),
    ]
    rows = ",\n".join(json.dumps(row, separators=(",", ":")) for row in cases)
    (FIXTURES / "tiny-heads/losses.json").write_text(f'{{"formulas":{json.dumps(FORMULAS)},"cases":[\n{rows}\n]}}\n')


if len(sys.argv) == 1:
    save_fixtures()
else:
    model, tokenizer = load(sys.argv[1]), hf.AutoTokenizer.from_pretrained(sys.argv[1])
    print(json.dumps([losses(model, tokenizer, tokens) for tokens in json.loads(Path(sys.argv[2]).read_text("utf8"))]))
