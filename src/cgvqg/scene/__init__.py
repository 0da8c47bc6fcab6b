"""What is known of a photo: its things, and facts about them. Questions and answers both read this."""
