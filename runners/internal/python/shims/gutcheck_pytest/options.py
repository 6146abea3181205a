"""The options of pytest and its plugins that a probe cannot honour, by their argparse names."""

from __future__ import annotations

from argparse import Namespace

_OVERRIDES: dict[str, dict[str, object]] = {
    "other processes": {"numprocesses": None, "dist": "no", "distload": False, "tx": [], "forked": False},
    "waiting": {"looponfail": False, "usepdb": False, "trace": False},
    "coverage": {"cov_source": [], "no_cov": True, "cov_fail_under": None},
    "random order": {
        "randomly_reorganize": False,
        "random_order_enabled": False,
        "random_order_bucket": "default:module",
        "random_order_seed": "default:0",
    },
    "earlier results": {"lf": False, "failedfirst": False, "newfirst": False, "stepwise": False, "testmon": False},
    "stopping early": {"maxfail": 0},
    "repeats": {"reruns": None, "force_reruns": None, "retries": None, "benchmark_disable": True},
    "snapshot updates": {
        "update_snapshots": False,
        "snapshot_update": False,
        "inline_snapshot": "disable",
        "force_regen": False,
        "regen_all": False,
        "update_goldens": False,
    },
    "shared files": {"basetemp": None, "xmlpath": None, "htmlpath": None, "json_report": False},
    # Other styles parse the source of each frame of a failure.
    "reports": {"color": "no", "tbstyle": "native", "showlocals": False, "fulltrace": False},
}


def override(options: Namespace) -> None:
    """Switch those options off, where their plugin is installed."""
    for group in _OVERRIDES.values():
        for name, value in group.items():
            if hasattr(options, name):
                setattr(options, name, value)
    if getattr(options, "randomly_seed", None) in ("default", "last"):
        options.randomly_seed = 1
