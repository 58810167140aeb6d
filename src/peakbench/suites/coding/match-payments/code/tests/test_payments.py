import unittest

from payments import unpaid


class PaymentsTest(unittest.TestCase):
    def test_a_year_of_subscriptions(self):
        # Every tenth customer has missed one of twelve equal payments.
        customers = range(42_000)
        invoices = [
            {"customer": f"c{number}", "cents": 999 + number % 50, "day": 30 * month}
            for number in customers
            for month in range(12)
        ]
        payments = [
            {"customer": f"c{number}", "cents": 999 + number % 50}
            for number in customers
            for _ in range(12 if number % 10 else 11)
        ]
        self.assertEqual(len(unpaid(invoices, payments)), 4200)
