"""The gate that checks every outgoing text, with its judge and the detox decoder."""
