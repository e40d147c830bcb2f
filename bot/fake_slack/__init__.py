"""A strict stand-in for Slack on loopback, for the demo and the tests. Start at `driver.Slack`."""
