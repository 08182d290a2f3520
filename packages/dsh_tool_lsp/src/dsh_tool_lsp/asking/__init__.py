"""What a call says, the time that it has, and the remarks and gaps that it gathers."""
