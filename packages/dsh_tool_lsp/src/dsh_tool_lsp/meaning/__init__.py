"""What a name means, from the files and the servers together. Nothing here knows which job asks."""
