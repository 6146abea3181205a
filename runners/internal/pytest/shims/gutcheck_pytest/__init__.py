"""Runs pytest for gutcheck.

The server reads one job on each line of its input, and writes events as JSON lines. Each job is a fork of a pytest
that has read its configuration and loaded its plugins, but none of the project's code. The job collects its tests
once, and forks workers to run them.
"""
