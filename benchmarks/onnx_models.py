"""MiniLM against ONNX's reference evaluator and onnxruntime, and all of ONNX's node tests.

It needs huggingface_hub, to download Xenova/all-MiniLM-L6-v2, or that model's path as an argument.
"""

import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx.backend.test.case.node import collect_testcases
from onnx.reference import ReferenceEvaluator
from timing import best_times

import opsmith
from opsmith.simulator.onnx.check import check_model
from opsmith.simulator.onnx.model_file import read_model

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.onnx_models import node_case_outcome

CHIP = "ascend950"


def minilm_path() -> str:
    if sys.argv[1:]:
        return sys.argv[1]
    from huggingface_hub import hf_hub_download

    return hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")


def tokens() -> dict[str, Any]:
    """8 x 128 tokens, with the later rows ever more padded."""
    ids = np.random.default_rng(0).integers(1000, 30000, (8, 128))
    mask = np.arange(128) < 128 - 12 * np.arange(8)[:, None]
    return {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": ids * 0}


def minilm() -> None:
    path, feeds = minilm_path(), tokens()
    model, session = onnx.load(path), onnxruntime.InferenceSession(path)
    (expected,) = session.run(None, feeds)
    for precision in ("float32", "float16", "bfloat16"):
        (actual,) = opsmith.onnx.run(model, feeds, CHIP, precision=precision).values()
        error = np.abs(actual - expected).max()
        print(f"MiniLM on {CHIP} in {precision}: at most {error:.1e} from onnxruntime")
    evaluator, device = ReferenceEvaluator(model), opsmith.Device(CHIP)
    ours, theirs, native, check = best_times(
        lambda: opsmith.onnx.run(model, feeds, CHIP),
        lambda: evaluator.run(None, feeds),
        lambda: session.run(None, feeds),
        lambda: check_model(read_model(path, weights=False), device),
        rounds=3,
    )
    print(f"run: {ours:.2f} s, {theirs / ours:.1f} times as fast as ONNX's reference evaluator")
    print(f"run: {ours / native:.1f} times as long as onnxruntime")
    print(f"check: {check:.2f} s")


def node_tests() -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        outcomes = Counter(map(node_case_outcome, collect_testcases(None)))
    print(f"{outcomes.total():,} node tests of onnx {onnx.__version__}, on reference:")
    for outcome in ("passed", "refused", "the reference evaluator fails too", "wrong"):
        print(f"  {outcome}: {outcomes[outcome]:,}")


if __name__ == "__main__":
    minilm()
    node_tests()
