"""Triage, which checks a person's message for danger, abuse and relevance."""
