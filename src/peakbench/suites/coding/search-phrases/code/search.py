"""A search index that knows where each word stands."""

from collections import defaultdict


class Index:
    def __init__(self):
        self.places = defaultdict(set)

    def add(self, document_id, text):
        for position, word in enumerate(text.lower().split()):
            self.places[word].add((document_id, position))

    def word(self, word):
        """Return the sorted ids of the documents that hold a word."""
        return sorted({document_id for document_id, _ in self.places.get(word.lower(), ())})

    def phrase(self, phrase):
        raise NotImplementedError
