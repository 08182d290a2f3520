"""Which of the problems that a server finds are new, between an earlier state and the working tree."""
