"""How each conversation with the model starts. The examples are model-written.

Only the steps that need a fixed form have examples. Shown paragraphs to imitate, a small model
writes far less coherent ones than it does in its own style.
"""

from langchain_core.messages import BaseMessage, SystemMessage

from chains import prompts
from chains.examples.options import READING
from chains.examples.replies import FOLLOWING

ANSWERING: list[BaseMessage] = [SystemMessage(prompts.ADVISER)]

__all__ = ["ANSWERING", "FOLLOWING", "READING"]
