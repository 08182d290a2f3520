"""Callers, callees, and the chains between two functions."""
