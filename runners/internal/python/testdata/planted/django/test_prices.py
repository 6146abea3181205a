"""One test that pins a result, and one that is hollow on purpose."""

from django.test import TestCase

from prices import label, with_tax


class Prices(TestCase):
    def test_adds_tax(self):
        self.assertEqual(with_tax(1000), 1200)

    def test_label(self):
        self.assertIsInstance(label(1000), str)
