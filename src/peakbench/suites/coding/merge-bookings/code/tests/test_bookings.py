import unittest

from bookings import busy_periods

DAY = 24 * 60


class BookingsTest(unittest.TestCase):
    def test_a_year_of_a_campus(self):
        # Each room is booked from nine to five every day, and twice more within those hours.
        bookings = [
            (f"room {room}", day * DAY + start, day * DAY + end)
            for room in range(1200)
            for day in range(365)
            for start, end in ((600, 660), (540, 1020), (840, 900))
        ]
        expected = [(day * DAY + 540, day * DAY + 1020) for day in range(365)]
        found = busy_periods(bookings)
        self.assertEqual(sum(periods == expected for periods in found.values()), 1200)
