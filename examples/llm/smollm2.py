"""Runs a Llama-style model with generated kernels for its RMS norm, rotary embedding and SwiGLU.

    pip install 'opsmith[torch]' transformers
    python examples/llm/smollm2.py [MODEL]

Each call goes through the generated C++ on a simulated ascend950, with every check on. It exits
with 1 unless the greedy tokens are those of the unchanged float32 model.
"""

import argparse
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.models.llama import modeling_llama as llama

import opsmith

CHIP = "ascend950"
OPERATORS = ("RmsNorm", "RotaryEmbedding", "GatedSilu")  # the first is built in


def register_kernels(project):
    ops = opsmith.load(Path(__file__).parent)
    opsmith.generate([ops[name] for name in OPERATORS], project, chips=[CHIP], stubs=False)
    device = opsmith.Device(CHIP, ops)
    for name in OPERATORS:
        opsmith.torch.register(name, device, project)


def rms_norm(module, x):
    y, _ = torch.ops.opsmith.rms_norm(x, module.weight, epsilon=module.variance_epsilon)
    return y


def rotary_embedding(query, key, cos, sin, unsqueeze_dim=1):
    angles = cos.unsqueeze(unsqueeze_dim), sin.unsqueeze(unsqueeze_dim)
    return tuple(torch.ops.opsmith.rotary_embedding(x, *angles) for x in (query, key))


def mlp(module, x):
    both = torch.cat([module.gate_proj(x), module.up_proj(x)], dim=-1)
    return module.down_proj(torch.ops.opsmith.gated_silu(both))


@contextmanager
def generated_kernels():
    """Inside, every Llama model calls the kernels."""
    with ExitStack() as stack:
        register_kernels(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(patch.object(llama.LlamaRMSNorm, "forward", rms_norm))
        stack.enter_context(patch.object(llama, "apply_rotary_pos_emb", rotary_embedding))
        stack.enter_context(patch.object(llama.LlamaMLP, "forward", mlp))
        yield


def greedy(model, prompt, count=16):
    """The next tokens, and the logits that chose them."""
    result = model.generate(
        prompt,
        attention_mask=torch.ones_like(prompt),
        do_sample=False,
        min_new_tokens=count,
        max_new_tokens=count,
        output_logits=True,
        return_dict_in_generate=True,
    )
    return result.sequences[0, -count:].tolist(), torch.cat(result.logits)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", nargs="?", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--prompt", default="What is gravity?")
    given = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(given.model)
    model = AutoModelForCausalLM.from_pretrained(given.model, dtype=torch.float32)
    if not isinstance(model, llama.LlamaForCausalLM):
        parser.error(f"{given.model} is a {type(model).__name__}; give a Llama-style model")
    chat = [{"role": "user", "content": given.prompt}]
    prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")

    expected, expected_logits = greedy(model, prompt["input_ids"])
    with generated_kernels():
        tokens, logits = greedy(model, prompt["input_ids"])
    print(f"unchanged: {tokenizer.decode(expected)!r}")
    print(f"{CHIP}: {tokenizer.decode(tokens)!r}")
    if tokens != expected:
        sys.exit("the tokens differ")
    error = (logits - expected_logits).abs().max()
    print(f"the same {len(tokens)} tokens; the logits differ by {error:.1e} at most")


if __name__ == "__main__":
    main()
