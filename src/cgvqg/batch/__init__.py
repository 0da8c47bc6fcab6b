"""Ask about a whole collection, or answer a file of its results: in order and resumably."""
