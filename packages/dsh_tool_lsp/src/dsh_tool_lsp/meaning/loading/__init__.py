"""Whether modules load: one may need a name that is not defined yet, or never is. No checker sees that."""
