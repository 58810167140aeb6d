import unittest

from primes import count_primes


class PrimesTest(unittest.TestCase):
    def test_the_square_of_a_prime(self):
        self.assertEqual(count_primes(25), 9)

    def test_two_hundred_million(self):
        self.assertEqual(count_primes(200_000_000), 11_078_937)
