"""A strict fake Slack on the loopback interface, for the demo and the tests.

The entry point is `driver.Slack`.
"""
