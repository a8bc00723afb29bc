"""From formulas to float16 token vectors on disk with transformers, in batches sorted by length."""

from time import perf_counter

import torch
from peer import read_shared, report, settings, shared
from safetensors.torch import save_file
from transformers import AutoTokenizer, BertModel, logging

logging.set_verbosity_error()
logging.disable_progress_bar()

formulas = [tree["tokens"] for tree in read_shared("trees")["train"][: settings["count"]]]
began = perf_counter()
tokenizer = AutoTokenizer.from_pretrained(settings["id"], revision=settings["revision"], local_files_only=True)
model = BertModel.from_pretrained(settings["id"], revision=settings["revision"], local_files_only=True).eval()
encoded = tokenizer(formulas, is_split_into_words=True)
order = sorted(range(len(formulas)), key=lambda at: len(encoded["input_ids"][at]))
vectors = [None] * len(formulas)

with torch.inference_mode():
    for first in range(0, len(order), settings["batch"]):
        batch = order[first : first + settings["batch"]]
        padded = tokenizer.pad({"input_ids": [encoded["input_ids"][at] for at in batch]}, return_tensors="pt")
        length = padded["input_ids"].shape[1]
        owners = [[-1 if word is None else word for word in encoded.word_ids(at)] for at in batch]
        owners = torch.tensor([row + [-1] * (length - len(row)) for row in owners])
        members = (owners[:, None] == torch.arange(owners.max() + 1)[:, None]).float()
        means = members / members.sum(-1, keepdim=True).clamp(min=1)
        states = model(**padded, output_hidden_states=True).hidden_states
        pooled = torch.stack([(means @ state).half() for state in states])
        for row, at in enumerate(batch):
            vectors[at] = pooled[:, row, : len(formulas[at])]

for layer in range(len(states)):
    save_file({"vectors": torch.cat([one[layer] for one in vectors])}, shared(f"peer-{layer}.safetensors"))
report(seconds=perf_counter() - began)
