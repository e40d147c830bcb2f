"""The operations on stored data that Slack, the terminal and the jobs share."""
