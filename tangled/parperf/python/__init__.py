# Tangled from the chapter training; edit that.
"""Fast kernels for PyTorch, as accurate as FP32."""

from parperf.attention import scaled_dot_product_attention
from parperf.hooks import disable, enable, enabled
from parperf.operators import matmul
from parperf.sorting import scan, sort

__all__ = ["disable", "enable", "enabled", "matmul", "scan", "sort"]
__all__ += ["scaled_dot_product_attention"]
