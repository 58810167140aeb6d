import unittest

from payments import unpaid

INVOICES = [{"customer": "ann", "cents": 500, "day": day} for day in (60, 0, 30)]


def open_days(*payments):
    made = [{"customer": customer, "cents": cents} for customer, cents in payments]
    return [invoice["day"] for invoice in unpaid(INVOICES, made)]


class HeldOutTest(unittest.TestCase):
    def test_the_oldest_is_settled_first(self):
        self.assertEqual(open_days(("ann", 500)), [30, 60])

    def test_another_amount_or_customer_settles_nothing(self):
        self.assertEqual(open_days(("ann", 1000), ("bob", 500)), [0, 30, 60])

    def test_too_many_payments(self):
        self.assertEqual(open_days(*[("ann", 500)] * 4), [])
