"""No language, but what the rules of all of them share to follow a file that moves."""
