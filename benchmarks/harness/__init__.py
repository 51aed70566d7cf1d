"""The parts of `benchmarks/run.py`, some of which other benchmarks share."""
