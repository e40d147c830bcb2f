"""The audit of the running configuration for gender bias."""
