"""Every wait, through every interface, beside a plain pipeline of the same models."""
