"""Measures the plugin on the real DSH. Run them with `scripts/benchmark`."""
