# Tangled from the chapter sim-python; edit that.
"""What Triton, Numba, cuda-python, PyCUDA and PyTorch need to run on gpusim."""
