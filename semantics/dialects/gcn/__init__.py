"""Our own ops for the AMDGPU instructions around the bf16 output modifier."""
