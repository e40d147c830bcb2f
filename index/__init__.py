"""Indexes principles, and ranks them by their relevance to a quandary."""
