"""The gate that every outgoing text passes, with its judge and the detox decoder."""
