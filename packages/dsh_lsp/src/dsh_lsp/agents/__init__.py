"""The agent programs: connecting to them, answering their hooks, and sharing a session's servers."""
