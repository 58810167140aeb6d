import unittest

from routes import travel_times


class HeldOutTest(unittest.TestCase):
    def test_a_shortcut_also_helps_the_places_beyond_it(self):
        roads = [("a", "c", 10), ("a", "b", 1), ("b", "c", 1), ("c", "d", 1), ("a", "d", 5)]
        self.assertEqual(travel_times(roads, "a"), {"a": 0, "b": 1, "c": 2, "d": 3})

    def test_two_roads_between_the_same_places(self):
        self.assertEqual(travel_times([("a", "b", 7), ("a", "b", 4), ("a", "b", 6)], "a")["b"], 4)

    def test_a_free_loop_and_a_place_out_of_reach(self):
        self.assertEqual(travel_times([("a", "b", 0), ("b", "a", 0), ("c", "a", 1)], "a"), {"a": 0, "b": 0})
