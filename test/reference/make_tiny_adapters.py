"""Writes LoRA adapters of the tiny checkpoints, each with what peft's merged model computes.

A folder that is already there is left alone. Delete it to have it made again.
"""

import json
from pathlib import Path

import torch
import transformers as hf
from encoder_reference import write_reference
from peft import LoraConfig, PeftModel, get_peft_model

FIXTURES = Path(__file__).parent.parent / "fixtures"
FORMULAS = [r"A \cup B = C".split(), r"\frac { 1 } { x }".split()]


def save(name, base, model_class, added=(), **settings):
    folder = FIXTURES / "tiny-adapters" / name
    if folder.exists():
        return
    tokenizer = hf.AutoTokenizer.from_pretrained(FIXTURES / base)
    tokenizer.add_tokens(list(added))

    def load():
        torch.manual_seed(0)
        model = model_class.from_pretrained(FIXTURES / base, dtype=torch.float32)
        if added:
            model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        return model

    model = get_peft_model(load(), LoraConfig(**{"r": 2, "lora_alpha": 3, **settings}))
    # A fresh adapter changes nothing.
    for parameter in model.parameters():
        if parameter.requires_grad:
            parameter.data += 0.3 * torch.randn_like(parameter)
    model.save_pretrained(folder, save_embedding_layers=bool(added))
    if added:
        tokenizer.save_pretrained(folder)
    merged = PeftModel.from_pretrained(load(), folder).merge_and_unload()
    lender = folder if added else FIXTURES / base
    write_reference(lender, FORMULAS, folder / "expected.safetensors", model=merged.base_model)

    (folder / "README.md").unlink()
    config = json.loads((folder / "adapter_config.json").read_text())
    config["base_model_name_or_path"] = f"lab/{base}"
    (folder / "adapter_config.json").write_text(json.dumps(config) + "\n")


save(
    "patterns", "tiny-bert", hf.AutoModelForSequenceClassification, task_type="SEQ_CLS",
    target_modules=["query", "value", "dense", "word_embeddings"], bias="lora_only",
    rank_pattern={"value": 3, r"^bert.encoder.layer.1.output.dense": 1}, alpha_pattern={r"0\..*query": 7},
    modules_to_save=["embeddings.LayerNorm", "layer.1.attention.self.key"],
)  # fmt: skip
save(
    "dora", "tiny-roberta", hf.AutoModel, use_dora=True, use_rslora=True,
    target_modules=["key", "intermediate.dense", "position_embeddings"],
)  # fmt: skip
save(
    "added-tokens", "tiny-distilbert", hf.AutoModelForMaskedLM, added=[r"\cup", "{"], lora_bias=True,
    target_modules=["q_lin", "lin2", "vocab_transform"],
)  # fmt: skip
save("conv1d", "tiny-gpt2", hf.AutoModelForCausalLM, target_modules=["c_attn", "c_proj"], use_dora=True, fan_in_fan_out=True)
save(
    "all-linear", "tiny-llama", hf.AutoModelForCausalLM, task_type="CAUSAL_LM", target_modules="all-linear",
    modules_to_save=["norm"],
)  # fmt: skip
