"""Fourier transforms. No public plugin names an operator for them, so numpy does them."""

from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.simulator.numerics import check_size
from opsmith.simulator.onnx.abstract_value import needs_data
from opsmith.simulator.onnx.context import (
    FLOAT32,
    FLOAT64,
    NodeContext,
    Value,
    from_front,
    numbers,
    scalar,
)
from opsmith.simulator.onnx.model_file import onnx_dtype
from opsmith.simulator.onnx.nodes.table import composition
from opsmith.simulator.tensors.convert import convert


@composition("DFT")
def dft(
    context: NodeContext,
    x: Value,
    dft_length: Value = None,
    axis: Value = None,
    *,
    inverse: int = 0,
    onesided: int = 0,
) -> Value:
    if axis is None:
        axis = 1 if context.node.opset < 20 else -2
    return numbers(_dft(x, dft_length, scalar(axis), inverse, onesided), x.dtype)


@needs_data
def _dft(x: Value, dft_length: Value, axis: int, inverse: int, onesided: int) -> Any:
    signal, axis = _complex(x), from_front(axis, x.ndim)
    if axis == signal.ndim:
        raise InputError("the last axis holds real and imaginary parts; transform another")
    length = None if dft_length is None else scalar(dft_length)
    check_size((*signal.shape[:axis], length or 1, *signal.shape[axis + 1 :]), 16)
    if inverse and onesided:
        return np.fft.irfft(signal, length, axis)[..., None]
    if inverse:
        return _parts(np.fft.ifft(signal, length, axis))
    return _spectrum(signal, length, axis, onesided)


@composition("STFT")
def stft(
    context: NodeContext,
    signal: Value,
    frame_step: Value,
    window: Value = None,
    frame_length: Value = None,
    *,
    onesided: int = 1,
) -> Value:
    return numbers(_stft(signal, scalar(frame_step), window, frame_length, onesided), signal.dtype)


@needs_data
def _stft(x: Value, step: int, window: Value, frame_length: Value, onesided: int) -> Any:
    # PyTorch exports a real signal without the last axis, and onnxruntime takes that.
    signal = _floats(x) if x.ndim == 2 else _complex(x)
    if frame_length is not None:
        length = scalar(frame_length)
    else:
        length = signal.shape[1] if window is None else window.size
    if step < 1 or not 1 <= length <= signal.shape[1]:
        raise InputError(f"frames of {length}, {step} apart, do not fit {signal.shape[1]} samples")
    if window is not None and window.shape != (length,):
        raise InputError(f"the window is {list(window.shape)}, but frame_length is {length}")
    frames = np.lib.stride_tricks.sliding_window_view(signal, length, 1)[:, ::step]
    check_size(frames.shape, 16)
    return _spectrum(frames if window is None else frames * _floats(window), None, 2, onesided)


def _spectrum(signal: Any, length: int | None, axis: int, onesided: int) -> Any:
    bins = np.fft.fft(signal, length, axis)
    return _parts(bins.take(range(bins.shape[axis] // 2 + 1), axis) if onesided else bins)


def _complex(x: Value) -> Any:
    if x.shape[-1] not in (1, 2):
        raise InputError(f"the signal is {list(x.shape)}; its last axis is 1 (real) or 2 (complex)")
    values = _floats(x)
    return values[..., 0] if x.shape[-1] == 1 else values[..., 0] + 1j * values[..., 1]


def _floats(x: Value) -> Any:
    return convert(x, FLOAT64 if x.dtype is FLOAT64 else FLOAT32).storage


def _parts(values: Any) -> Any:
    return np.stack([values.real, values.imag], -1)


@composition("MelWeightMatrix", on_host=True)
def mel_weight_matrix(context: NodeContext, *inputs: Value, output_datatype: int = 1) -> Value:
    """Triangles whose corners are evenly spaced in mels, each rounded down to a bin."""
    bands, dft_length, sample_rate, *edges = map(scalar, inputs)
    check_size((dft_length // 2 + 1, bands + 2), 8)
    lowest, highest = 2595 * np.log10(1 + np.array(edges) / 700)
    hertz = 700 * (10 ** (np.linspace(lowest, highest, bands + 2, endpoint=False) / 2595) - 1)
    corners = (dft_length + 1) * hertz // sample_rate
    left, peak, right = corners[:-2], corners[1:-1], corners[2:]
    bins = np.arange(dft_length // 2 + 1)[:, None]
    width = np.where(bins < peak, peak - left, right - peak)
    weights = np.maximum(1 - np.abs(bins - peak) / np.maximum(width, 1), 0)
    return numbers(weights, onnx_dtype(output_datatype))
