"""User data, decoded once. It is only ever parsed, never run."""

from .bootstrap import Bootstrap, Label
from .document import Document, Flaw, Format, Part
from .encoding import SIZE_LIMIT, Encoded, Encoding

__all__ = ["SIZE_LIMIT", "Bootstrap", "Document", "Encoded", "Encoding", "Flaw", "Format", "Label", "Part"]
