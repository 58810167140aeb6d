import random
import unittest

from search import Index


class SearchTest(unittest.TestCase):
    def test_a_large_collection(self):
        draw, vocabulary = random.Random(1), [f"w{number}" for number in range(400)]
        texts = [" ".join(draw.choices(vocabulary, k=200)) for _ in range(11_000)]
        index = Index()
        for document_id, text in enumerate(texts):
            index.add(document_id, text)
        for phrase in ("w7", "w1 w2", "w30 w31"):
            expected = [number for number, text in enumerate(texts) if f" {phrase} " in f" {text} "]
            self.assertEqual(index.phrase(phrase), expected)
