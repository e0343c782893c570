"""MiniLM and a Piper voice against onnxruntime, and all of ONNX's node tests.

Name `minilm`, `piper` or `nodes` to run only those. The models are downloaded with huggingface_hub.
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


def downloaded(repository: str, file: str) -> str:
    from huggingface_hub import hf_hub_download

    return hf_hub_download(repository, file)


def tokens() -> dict[str, Any]:
    """8 x 128 tokens, with the later rows ever more padded."""
    ids = np.random.default_rng(0).integers(1000, 30000, (8, 128))
    mask = np.arange(128) < 128 - 12 * np.arange(8)[:, None]
    return {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": ids * 0}


def minilm() -> None:
    path, feeds = downloaded("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), tokens()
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


def piper() -> None:
    path = downloaded("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")
    phonemes = {
        "input": np.random.default_rng(0).integers(1, 120, (1, 20)),
        "input_lengths": np.array([20]),
    }
    # The scales are those of the noise, of the length, and of the noise in the durations.
    quiet = phonemes | {"scales": np.array([0, 1, 0], np.float32)}
    noisy = phonemes | {"scales": np.array([0.667, 1, 0.8], np.float32)}
    (expected,) = onnxruntime.InferenceSession(path).run(None, quiet)
    print(f"Piper in onnxruntime: {expected.size:,} samples, up to {np.abs(expected).max():.2f}")
    for precision in ("float32", "float16"):
        label = f"Piper on ascend910b in {precision}"
        (actual,) = opsmith.onnx.run(path, quiet, "ascend910b", precision=precision).values()
        if actual.shape == expected.shape:
            print(f"{label}: at most {np.abs(actual - expected).max():.1e} from onnxruntime")
        else:
            print(f"{label}: {actual.size:,} samples")
        (actual,) = opsmith.onnx.run(path, noisy, "ascend910b", precision=precision).values()
        print(f"{label}, with noise: {actual.size:,} samples, up to {np.abs(actual).max():.2f}")


def node_tests() -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        outcomes = Counter(map(node_case_outcome, collect_testcases(None)))
    print(f"{outcomes.total():,} node tests of onnx {onnx.__version__}, on reference:")
    for outcome, count in {"wrong": 0, **outcomes}.items():
        print(f"  {outcome}: {count:,}")


if __name__ == "__main__":
    parts = {"minilm": minilm, "piper": piper, "nodes": node_tests}
    for name in sys.argv[1:] or parts:
        parts[name]()
