"""Runs unittest, and the test runner of Django, for gutcheck."""
