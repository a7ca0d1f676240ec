"""What all numba kernels share: compilation, bit operations, random draws."""
