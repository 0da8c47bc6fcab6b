"""The results file that `cgvqg serve RESULTS.jsonl` shows and edits."""

from cgvqg.web.review.collection import Collection

__all__ = ["Collection"]
