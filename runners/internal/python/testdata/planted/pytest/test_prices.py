"""One test that pins a result, and one that is hollow on purpose."""

from prices import label, with_tax


def test_adds_tax() -> None:
    assert with_tax(1000) == 1200


def test_label() -> None:
    assert isinstance(label(1000), str)
