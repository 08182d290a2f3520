"""The last passes over a manuscript, which bring what a job wrote into the style of the project."""
