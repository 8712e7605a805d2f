"""The vectorised kernels, compiled for AVX-512."""
