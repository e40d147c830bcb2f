"""Audits the configured models and index for gender bias."""
