"""What gutcheck's Python runners share.

A server reads one job on each line of its input, and writes events as JSON lines. Each job is a fork of a process that
has started the runner. The job collects its tests once, and forks workers to run them.
"""
