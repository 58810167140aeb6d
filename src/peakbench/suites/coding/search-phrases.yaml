task: >
  Add phrase search to search.py. `Index.phrase` should return the sorted ids of the documents in which the
  phrase's words come one straight after another, ignoring case as `Index.word` does. An empty phrase
  matches nothing. Run the tests with `python3 -m unittest discover -s tests`. Leave the existing test
  files as they are; you may add new ones.
category: coding
inputs:
  .: {folder: search-phrases/code}
checks:
  - unchanged: tests
  - run: python3 -m unittest discover -s tests
    changes: search.py
    files:
      tests/test_held_out.py: {folder: search-phrases/held-out, path: test_held_out.py}
    output: {matches: ^OK$}
    timeout_s: 300
steps:
  read: {tool: shell, arguments: {command: cat search.py tests/test_search.py}}
  fix:
    tool: shell
    needs: read
    arguments:
      command: |
        git apply <<'END'
        --- a/search.py
        +++ b/search.py
        @@ -18,2 +18,7 @@
             def phrase(self, phrase):
        -        raise NotImplementedError
        +        places = [self.places.get(word, set()) for word in phrase.lower().split()]
        +        found = set()
        +        for document_id, start in places[0] if places else ():
        +            if all((document_id, start + offset) in own for offset, own in enumerate(places)):
        +                found.add(document_id)
        +        return sorted(found)
        END
  test: {tool: shell, needs: fix, arguments: {command: python3 -m unittest discover -s tests}}
