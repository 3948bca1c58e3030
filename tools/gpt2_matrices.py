"""Write some of GPT-2's weights and activations, as text.

usage: python3 tools/gpt2_matrices.py FOLDER

The model (OpenAI's, from the Hugging Face Hub) reads the first 1,024 tokens of the
GNU General Public License. Its third layer multiplies `normed` by `up`, makes
`hidden` of that, and multiplies `hidden` by `down`. `turned` is hidden's transpose.
`attention` has a row for each token: the queries of the heads of its first and fifth
layers, then their keys, then their values.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import numpy

MODEL, LAYER = "openai-community/gpt2", 2
TEXT = Path("/usr/share/common-licenses/GPL-3")


def matrices() -> dict[str, Any]:
    import torch
    import transformers

    words = " ".join(TEXT.read_text().split())
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    tokens = tokenizer(words, return_tensors="pt", truncation=True, max_length=1024)
    model = transformers.AutoModel.from_pretrained(MODEL).eval()
    up, down = model.h[LAYER].mlp.c_fc, model.h[LAYER].mlp.c_proj
    found = {"up": up.weight, "down": down.weight}
    up.register_forward_pre_hook(lambda _, given: found.update(normed=given[0][0]))
    down.register_forward_pre_hook(lambda _, given: found.update(hidden=given[0][0]))
    projected: list[Any] = []
    for layer in (0, 4):
        model.h[layer].attn.c_attn.register_forward_hook(
            lambda _, given, made: projected.append(made[0].unflatten(1, (3, -1)))
        )
    model(**tokens)
    found["attention"] = torch.cat(projected, 2).flatten(1)
    return {name: each.detach().numpy() for name, each in found.items()}


def write(folder: Path, found: dict[str, Any]) -> None:
    """Nine digits are enough to tell any two floats apart."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, x in {**found, "turned": found["hidden"].T}.items():
        with (folder / f"{name}.txt").open("x") as file:
            numpy.savetxt(file, x, "%.9g", header="%d %d" % x.shape, comments="")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        write(Path(sys.argv[1]), matrices())
    except OSError as error:
        sys.exit(f"error: {error}")
