"""A short fine-tuning with Hugging Face's Trainer, which leaves three checkpoints to probe.

    python fine_tune.py FORMULAS.txt OUT [--model ID] [--steps N] [--lora]

FORMULAS.txt has a formula a line, as `mathlens formulas` prints them. The model learns to fill in
masked pieces of them.
"""

import argparse
import re
from pathlib import Path

import torch
import transformers as hf
from peft import LoraConfig, get_peft_model

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("formulas")
parser.add_argument("out")
parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
parser.add_argument("--steps", type=int, default=300)
parser.add_argument("--lora", action="store_true", help="train an adapter, and not the whole model")
args = parser.parse_args()

torch.set_num_threads(1)
hf.set_seed(0)
tokenizer = hf.AutoTokenizer.from_pretrained(args.model)
model = hf.AutoModelForMaskedLM.from_pretrained(args.model)
if args.lora:
    model = get_peft_model(model, LoraConfig(target_modules=["query", "value", "dense"]))

# Commands and characters a space apart, much as mathlens gives them to a model.
lines = Path(args.formulas).read_text("utf8").splitlines()
encoded = tokenizer([" ".join(re.findall(r"\\[a-zA-Z]+|\\.|\S", line)) for line in lines])
examples = [{"input_ids": ids} for ids in encoded["input_ids"] if 8 <= len(ids) <= 24]

settings = hf.TrainingArguments(
    args.out, max_steps=args.steps, save_steps=args.steps // 3, save_only_model=True,
    per_device_train_batch_size=8, learning_rate=2e-3 if args.lora else 2e-4, warmup_steps=args.steps // 10,
    logging_steps=args.steps // 3, disable_tqdm=True, use_cpu=True, report_to=[],
)  # fmt: skip
collator = hf.DataCollatorForLanguageModeling(tokenizer, mlm_probability=0.25)
hf.Trainer(model, settings, collator, examples, processing_class=tokenizer).train()
