"""Jobs, which do the slow work that follows an event."""
