"""Counts primes with the sieve of Eratosthenes."""

from math import isqrt


def count_primes(limit):
    """Return how many primes there are up to and including `limit`."""
    is_prime = bytearray([1]) * (limit + 1)
    is_prime[:2] = bytes(2)
    for number in range(2, isqrt(limit)):
        if is_prime[number]:
            multiples = range(number * number, limit + 1, number)
            is_prime[multiples.start :: number] = bytes(len(multiples))
    return is_prime.count(1)
