"""Writes test/fixtures/sentences.json: the tiny encoders' mean-pooled vectors, at unit length."""
import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

fixtures = Path(__file__).parent.parent / "fixtures"
texts = ["Let x be a set.", "a + b = b + a", "", "If f ( x ) = 0 , then x < 1 ."]
vectors = {}
for name in ["tiny-bert", "tiny-mpnet"]:
    batch = AutoTokenizer.from_pretrained(fixtures / name)(texts, padding=True, return_tensors="pt")
    model = AutoModel.from_pretrained(fixtures / name, dtype=torch.float32).eval()
    with torch.no_grad():
        states = model(**batch).last_hidden_state
    sums = (states * batch["attention_mask"][..., None]).sum(1)
    vectors[name] = [round(v, 6) for v in torch.nn.functional.normalize(sums).flatten().tolist()]
(fixtures / "sentences.json").write_text(json.dumps({"texts": texts, "vectors": vectors}) + "\n")
