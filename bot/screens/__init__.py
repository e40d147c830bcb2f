"""Builds what people see from text that the gate has cleared, independently of any front end."""
