"""Runs pytest for gutcheck."""
