"""The servers for TypeScript and JavaScript, those of the frameworks that build on them, and a linter."""
