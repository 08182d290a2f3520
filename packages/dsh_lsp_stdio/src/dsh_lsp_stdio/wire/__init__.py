"""Processes, frames and JSON-RPC. What the messages mean is not known here."""
