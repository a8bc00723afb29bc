"""PyTorch's rate on the matrix product of the job `product`."""

from statistics import median
from timeit import repeat

import torch
from peer import report

a, b = torch.randn(2048, 768), torch.randn(768, 768)
out = torch.empty_like(a)
seconds = median(repeat(lambda: torch.mm(a, b, out=out), number=10, repeat=20))
report(seconds=seconds, gigaflop=10 * 2 * 2048 * 768**2 / 1e9)
