"""Where training runs, and in what precision."""

from functools import cache

import torch


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def fast_dtype(device_type: str) -> torch.dtype:
    """The narrowest type that the device multiplies in hardware. Emulated, it would be slower than fp32."""
    if device_type == "cuda":
        return torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
