import unittest

from bookings import busy_periods


def merged(*spans):
    return busy_periods([("hall", start, end) for start, end in spans])["hall"]


class HeldOutTest(unittest.TestCase):
    def test_bookings_that_touch(self):
        self.assertEqual(merged((2, 3), (1, 2), (4, 5)), [(1, 3), (4, 5)])

    def test_one_within_another_and_one_beyond(self):
        self.assertEqual(merged((0, 10), (1, 2), (9, 12)), [(0, 12)])

    def test_rooms_stay_apart(self):
        self.assertEqual(busy_periods([("a", 0, 5), ("b", 1, 2)]), {"a": [(0, 5)], "b": [(1, 2)]})
