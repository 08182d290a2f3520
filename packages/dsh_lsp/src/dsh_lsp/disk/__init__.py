"""Noticing every change on disk that finished before a query was asked."""
