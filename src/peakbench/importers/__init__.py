"""Other tools' files as workflows, and agents' records as traces. What a source lacks stays absent."""
