"""The conversation as a pure state machine: `(case, event) -> (case, effects)`."""
