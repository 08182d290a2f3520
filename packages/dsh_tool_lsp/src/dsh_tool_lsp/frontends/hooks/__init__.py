"""Following an agent's session, to tell it what its edits broke."""
