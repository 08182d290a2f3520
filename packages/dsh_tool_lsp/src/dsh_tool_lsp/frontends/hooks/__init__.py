"""Following an agent's session, to tell each agent of the errors that its own calls have brought."""
