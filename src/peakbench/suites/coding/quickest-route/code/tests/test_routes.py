import unittest

from routes import travel_times

SIDE = 400


class RoutesTest(unittest.TestCase):
    def test_a_city_whose_diagonal_roads_are_slow(self):
        corners = [(x, y) for x in range(SIDE) for y in range(SIDE)]
        roads = [
            ((x, y), (x + east, y + north), minutes)
            for x, y in corners
            for east, north, minutes in ((1, 0, 2), (0, 1, 3), (1, 1, 9), (-1, 0, 2))
            if 0 <= x + east < SIDE and y + north < SIDE
        ]
        times = travel_times(roads, (0, 0))
        wrong = sum(times[x, y] != 2 * x + 3 * y for x, y in corners)
        self.assertEqual(wrong, 0)
