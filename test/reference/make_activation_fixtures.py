"""Writes test/fixtures/activations: one small pair of layers in each form that NumPy and torch save."""

import zipfile
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

folder = Path(__file__).parent.parent / "fixtures" / "activations"
folder.mkdir(exist_ok=True)

# Row r of layer k is [k, r, -r / 4], which every type holds exactly.
layers = {f"layer.{k}": np.array([[k, r, -r / 4] for r in range(11)]) for k in (2, 10)}


def typed(dtype):
    return {name: array.astype(dtype) for name, array in layers.items()}


for dtype in ("float16", "bfloat16", "float32", "float64"):
    tensors = {name: torch.tensor(array).to(getattr(torch, dtype)) for name, array in layers.items()}
    save_file(tensors, folder / f"{dtype}.safetensors", metadata={"format": "pt"})
np.savez(folder / "float16.npz", **typed("f2"))
np.savez(folder / "float64.npz", **typed("f8"), labels=np.array(["a"]))
np.savez_compressed(folder / "deflated.npz", **typed("f4"))
np.savez(folder / "fortran.npz", **{"layer.2": np.asfortranarray(layers["layer.2"])})
np.savez(folder / "big-endian.npz", **typed(">f4"))

# With this limit, a small archive has the records of one that is over 4 GB.
zipfile.ZIP64_LIMIT = 0
np.savez(folder / "zip64.npz", **typed("f4"))
