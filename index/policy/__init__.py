"""Splits an organisation's own documents into clauses, and finds those that apply."""
