"""NVIDIA's warp-level ops and registers, as the PTX ISA defines them."""
