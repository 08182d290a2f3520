"""The values that cross the seam. They import nothing else of ours."""
