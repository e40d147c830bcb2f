"""Triage, which reads what a person typed for danger, abuse and relevance."""
