"""Stitch many AI benchmarks into one capability scale."""
