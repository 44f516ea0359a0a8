"""The real DSH against a scripted model provider, for the demo, the tests and the benchmarks."""
