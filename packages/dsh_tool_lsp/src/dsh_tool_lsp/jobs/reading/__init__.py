"""What is declared where: definitions, hovers, sources, outlines and the search for a name."""
