"""What words say, whatever the photo: tokens, nouns, grammar, neutral wording and premises."""
