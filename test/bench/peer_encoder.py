"""From formulas' pieces to float16 token vectors on disk with transformers, in batches sorted by length."""

from itertools import accumulate
from time import perf_counter

import torch
from peer import in_int8, read_shared, report, settings, shared
from safetensors.torch import save_file
from transformers import MODEL_MAPPING, AutoConfig, logging

logging.set_verbosity_error()
logging.disable_progress_bar()

formulas = read_shared("pieces")
where = {"revision": settings["revision"], "local_files_only": True}
# Looking the class up imports its code, which is not timed on our side either.
model_class = MODEL_MAPPING[type(AutoConfig.from_pretrained(settings["id"], **where))]
began = perf_counter()
model = model_class.from_pretrained(settings["id"], dtype=torch.float32, **where).eval()
model.config.use_cache = False
if settings.get("int8"):
    model = in_int8(model)

counts = [max(formula["owners"]) + 1 for formula in formulas]
starts = [0, *accumulate(counts)]
order = sorted(range(len(formulas)), key=lambda at: len(formulas[at]["ids"]))
vectors = torch.empty(model.config.num_hidden_layers + 1, starts[-1], model.config.hidden_size, dtype=torch.half)


def padded(batch, key):
    rows = [formulas[at][key] for at in batch]
    return torch.tensor([row + [-1] * (len(rows[-1]) - len(row)) for row in rows])


with torch.inference_mode():
    for first in range(0, len(order), settings["batch"]):
        batch = order[first : first + settings["batch"]]
        ids, owners = padded(batch, "ids"), padded(batch, "owners")
        members = (owners[:, None] == torch.arange(owners.max() + 1)[:, None]).float()
        means = members / members.sum(-1, keepdim=True).clamp(min=1)
        # A decoder never sees the padding after a text, and is faster without a mask.
        mask = None if settings.get("causal") else ids >= 0
        states = model(input_ids=ids.clamp(min=0), attention_mask=mask, output_hidden_states=True).hidden_states
        pooled = torch.stack([(means @ state).half() for state in states])
        for row, at in enumerate(batch):
            vectors[:, starts[at] : starts[at + 1]] = pooled[:, row, : counts[at]]

for layer, values in enumerate(vectors):
    save_file({"vectors": values}, shared(f"peer-{layer}.safetensors"))
report(seconds=perf_counter() - began)
