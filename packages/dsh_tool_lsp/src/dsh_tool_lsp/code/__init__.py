"""What the files say, with no server asked: languages, documents, the index, and the workspace as one call sees it."""
