"""How long every call takes: `python -m benchmarks.speed`."""
