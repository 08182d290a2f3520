"""The states of a project, the changes that lead from one to another, and how two differ. No server is asked here."""
