"""AMD's wave-level ops: those of `rocdl`, each beside the `amdgpu` op that wraps it."""
