import unittest

from primes import count_primes


class HeldOutTest(unittest.TestCase):
    def test_every_small_limit_against_trial_division(self):
        count = 0
        for limit in range(400):
            count += limit > 1 and all(limit % divisor for divisor in range(2, limit))
            self.assertEqual(count_primes(limit), count, limit)
