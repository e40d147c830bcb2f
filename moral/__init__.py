"""Safety checks on text: Moral Direction, the detox decoder, the gate and triage."""
