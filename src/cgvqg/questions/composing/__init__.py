"""Questions made from the boxes.

People seldom ask how two things stand to each other, and the generator has few ideas for any one object, and
no word at all for a label from the user's own boxes.
"""
