"""Timings of our paths, beside their peers where those are given."""
