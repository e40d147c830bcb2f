"""Prompts, and the runnables that frame, suggest, answer and rewrite."""

import os

# These libraries would obey a stray variable, and send a quandary to a tracing service or a proxy.
for _name in list(os.environ):
    if _name.startswith(("LANGCHAIN_", "LANGSMITH_", "OPENAI_")):
        del os.environ[_name]
