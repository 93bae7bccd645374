"""The format editor. The page holds only English text, and the server says how to show it."""
