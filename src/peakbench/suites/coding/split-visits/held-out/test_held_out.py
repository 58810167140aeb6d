import unittest

from visits import visits


def sizes(*times):
    return [len(visit) for visit in visits([{"user": "ann", "at": at} for at in times])["ann"]]


class HeldOutTest(unittest.TestCase):
    def test_a_pause_of_exactly_thirty_minutes_ends_nothing(self):
        self.assertEqual(sizes(0, 1800, 3600), [3])

    def test_a_second_more_does(self):
        self.assertEqual(sizes(0, 1801), [1, 1])

    def test_clicks_in_any_order(self):
        self.assertEqual(sizes(9000, 0, 2000, 1000), [3, 1])
