"""PyTorch's rate on the matrix product of the job `product`."""

from statistics import median
from timeit import repeat

import torch
from peer import in_int8, report, settings

a, b = torch.randn(2048, 768), torch.randn(768, 768)
out = torch.empty_like(a)
if settings.get("int8"):
    layer = in_int8(torch.nn.Sequential(torch.nn.Linear(768, 768, bias=False)))
    times = repeat(lambda: layer(a), number=10, repeat=20)
else:
    times = repeat(lambda: torch.mm(a, b, out=out), number=10, repeat=20)
report(seconds=median(times), gigaflop=10 * 2 * 2048 * 768**2 / 1e9)
