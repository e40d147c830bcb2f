"""The real bot, the Slack stand-in, and a page that shows what passes between them."""
