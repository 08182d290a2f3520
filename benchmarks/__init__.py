"""The measurements behind docs/performance.md. `scripts/benchmark` runs them."""
