import unittest

from search import Index


class HeldOutTest(unittest.TestCase):
    def setUp(self):
        self.index = Index()
        for document_id, text in enumerate(["To be or not to be", "be to", "very very good", "very good"]):
            self.index.add(document_id, text)

    def test_order_and_case(self):
        self.assertEqual(self.index.phrase("TO be"), [0])

    def test_a_repeated_word(self):
        self.assertEqual(self.index.phrase("very very"), [2])

    def test_an_empty_or_unknown_phrase(self):
        self.assertEqual([self.index.phrase(text) for text in ("", " ", "very bad")], [[], [], []])
