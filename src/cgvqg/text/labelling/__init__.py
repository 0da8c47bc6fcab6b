"""Rules that give a question its category."""
