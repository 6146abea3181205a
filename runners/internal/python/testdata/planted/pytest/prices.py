"""Two functions, of which the tests check one."""


def with_tax(cents: int) -> int:
    """Add a fifth."""
    return cents + cents // 5  # was: return cents + cents // 4


def label(cents: int) -> str:
    """Write a price."""
    return f"{cents / 100:.2f} EUR"  # was: return f"{cents} EUR"
