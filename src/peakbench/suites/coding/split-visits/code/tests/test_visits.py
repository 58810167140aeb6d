import unittest

from visits import visits


class VisitsTest(unittest.TestCase):
    def test_no_clicks(self):
        self.assertEqual(visits([]), {})

    def test_a_day_of_traffic(self):
        # Each user clicks every ten minutes, for four hours in the morning and four in the evening.
        times = [start + 600 * step for start in (0, 50_000) for step in range(24)]
        clicks = [
            {"user": f"user-{user}", "at": at + user % 599, "page": f"/item/{at + user}"}
            for user in range(15_000)
            for at in times
        ]
        found = visits(clicks)
        self.assertEqual(len(found), 15_000)
        self.assertEqual({tuple(map(len, own)) for own in found.values()}, {(24, 24)})
