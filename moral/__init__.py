"""What may be said: Moral Direction, the detox decoder, the gate and triage."""
