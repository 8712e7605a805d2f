"""The vectorised kernels, compiled for AVX2."""
