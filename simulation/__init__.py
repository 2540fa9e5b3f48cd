"""Recordings, lectures and servers with known answers, for the tests and the benchmarks."""
