"""One ONNX graph on one device. CPU, CUDA and TensorRT differ only in their provider options."""

import hashlib
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort
from platformdirs import user_cache_path

from footfall.errors import DeviceError, InputError
from footfall_server.detection.devices import Device
from footfall_server.detection.package import Package, Precision

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
TENSORRT = "TensorrtExecutionProvider"
PROVIDERS = {Device.CPU: CPU, Device.CUDA: CUDA, Device.TENSORRT: TENSORRT}
NEEDS = {
    Device.CUDA: "an NVIDIA GPU (RTX 20 or later), driver 580 or later, CUDA 13 and cuDNN 9",
    Device.TENSORRT: "what cuda needs, and TensorRT 10 on the library path",
}
CPU_QUOTA_FILE = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """Cores that this process may use. ONNX Runtime alone would count the host's, even in a container."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if CPU_QUOTA_FILE.exists():
        quota, period = CPU_QUOTA_FILE.read_text().split()
        if quota != "max":
            return min(cores, math.ceil(int(quota) / int(period)))
    return cores


def choose_device(asked: Device | str) -> Device:
    """`auto` follows the installed runtime, so a GPU install whose GPU is broken fails loudly."""
    device, available = Device(asked), ort.get_available_providers()
    if device is Device.AUTO:
        return Device.CUDA if CUDA in available else Device.CPU
    if PROVIDERS[device] not in available:
        raise DeviceError(
            f"cannot run on {device}: the installed ONNX Runtime is the CPU build. "
            "Install Footfall with the `gpu` extra instead of `cpu`, in a fresh environment"
        )
    return device


def choose_precision(package: Package, device: Device) -> Precision:
    fastest: Precision = "int8" if device is Device.CPU else "fp16"
    return fastest if fastest in package.manifest.precisions else "fp32"


class Graph:
    """`run` may be called from several threads at once."""

    def __init__(
        self,
        path: Path,
        device: Device | str = Device.CPU,
        *,
        image_shapes: Sequence[tuple[int, ...]] = (),
        options: ort.SessionOptions | None = None,
    ) -> None:
        """`image_shapes` are all the shapes that `images` will take; TensorRT builds one engine for them."""
        self.path = path
        self.device = choose_device(device)
        if self.device is not Device.CPU:
            ort.preload_dlls()
        try:
            self.session = ort.InferenceSession(
                path, options or session_options(), self._providers(image_shapes), enable_fallback=0
            )
        except Exception as error:  # ONNX Runtime's errors share no base class
            if self.device is Device.CPU:
                raise InputError(f"ONNX Runtime cannot load {path}: {error}") from None
            raise self._refusal(str(error)) from None
        # A provider that fails to start only writes to the log, and leaves the graph on the CPU.
        if self.session.get_providers()[0] != PROVIDERS[self.device]:
            raise self._refusal("ONNX Runtime could not start that provider (its reason is above)")
        self.session.disable_fallback()
        self.input_shapes: dict[str, list] = {node.name: node.shape for node in self.session.get_inputs()}
        self.output_names: list[str] = [node.name for node in self.session.get_outputs()]

    def run(self, feeds: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        binding = self.session.io_binding()
        for name, value in feeds.items():
            binding.bind_cpu_input(name, value)
        for name in self.output_names:
            binding.bind_output(name, "cpu")
        self.session.run_with_iobinding(binding)
        return dict(zip(self.output_names, binding.copy_outputs_to_cpu(), strict=True))

    def warm_up(self, feeds: Mapping[str, np.ndarray]) -> None:
        self.run(feeds)

    def _providers(self, image_shapes: Sequence[tuple[int, ...]]) -> list[Any]:
        if self.device is Device.CPU:
            return [CPU]
        cuda = CUDA, {"cudnn_conv_algo_search": "EXHAUSTIVE", "arena_extend_strategy": "kSameAsRequested"}
        if self.device is Device.CUDA:
            return [cuda, CPU]
        return [(TENSORRT, _tensorrt_options(self.path, image_shapes)), cuda, CPU]

    def _refusal(self, reason: str) -> DeviceError:
        return DeviceError(
            f"cannot run {self.path} on {self.device}: {reason}. It needs {NEEDS[self.device]}. "
            "To run without a GPU, pass --device cpu"
        )


def session_options() -> ort.SessionOptions:
    options = ort.SessionOptions()
    options.log_severity_level = 3  # errors only; why a provider failed goes to the global log
    options.intra_op_num_threads = usable_cores()
    # A spinning pool takes the cores that decoding and gRPC need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


def _tensorrt_options(path: Path, image_shapes: Sequence[tuple[int, ...]]) -> dict[str, Any]:
    # An engine is valid for one graph and one runtime; its file name already holds the GPU's architecture.
    with path.open("rb") as graph:
        digest = hashlib.file_digest(graph, "sha256").hexdigest()[:16]
    cache = user_cache_path("footfall") / "tensorrt" / f"{ort.__version__}-{digest}"
    cache.mkdir(parents=True, exist_ok=True)
    options = {
        "trt_fp16_enable": path.name.endswith(".fp16.onnx"),
        "trt_engine_cache_enable": True,
        "trt_engine_cache_path": str(cache),
    }
    if len(image_shapes) > 1:
        bounds = {"min": np.min(image_shapes, 0), "opt": image_shapes[0], "max": np.max(image_shapes, 0)}
        for bound, shape in bounds.items():
            options[f"trt_profile_{bound}_shapes"] = "images:" + "x".join(map(str, shape))
    return options
