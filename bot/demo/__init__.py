"""The demo, which runs the real bot against the fake Slack and shows it on a web page."""
