"""Prompts, and the runnables that frame, suggest, answer and rewrite."""
