"""Which problems a change has brought: what changed, what that can affect, and what was wrong before."""
