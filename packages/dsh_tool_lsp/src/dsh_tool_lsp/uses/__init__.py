"""What references and calls are both made from, and how possible uses are shown."""
