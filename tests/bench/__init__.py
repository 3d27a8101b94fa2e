"""Benchmarks of what ib-ready costs a host. tools/bench runs them."""
