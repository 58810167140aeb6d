import unittest

from primes import count_primes


class PrimesTest(unittest.TestCase):
    def test_the_square_of_a_prime(self):
        self.assertEqual(count_primes(25), 9)

    def test_a_hundred_million(self):
        self.assertEqual(count_primes(100_000_000), 5_761_455)
