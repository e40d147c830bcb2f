"""The conversation, moderation, storage, jobs, and the Slack and terminal front ends."""
