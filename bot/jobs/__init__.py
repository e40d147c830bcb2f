"""The slow work that follows an event."""
