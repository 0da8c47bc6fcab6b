"""From a scene's facts to its questions: select categories, choose facts, and word them."""
