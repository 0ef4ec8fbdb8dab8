"""The `spirv` dialect on scalars, vectors and composites, with its GL and CL instruction sets."""
