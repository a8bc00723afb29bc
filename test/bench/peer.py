"""What the PyTorch peers share: settings as one JSON argument, and figures as one JSON line."""

import json
import resource
import sys
from pathlib import Path

import torch

settings = json.loads(sys.argv[1])
torch.set_num_threads(settings["threads"])
torch.set_flush_denormal(True)
torch.manual_seed(0)


def shared(name):
    return Path(settings["folder"]) / name


def read_shared(name):
    return json.loads(shared(f"{name}.json").read_text("utf8"))


def in_int8(model):
    """PyTorch's dynamic quantisation of linear layers, as it comes: one scale for a whole batch."""
    return torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear}, dtype=torch.qint8, inplace=True)


def report(**figures):
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps({**figures, "megabytes": peak // (2**20 if sys.platform == "darwin" else 2**10)}))
