"""User data, decoded once. It is only ever parsed, never run."""

from .bootstrap import Bootstrap
from .document import Document, Flaw, Format, Part
from .encoding import SIZE_LIMIT, Encoded, Encoding
from .kubelet import Label

__all__ = ["SIZE_LIMIT", "Bootstrap", "Document", "Encoded", "Encoding", "Flaw", "Format", "Label", "Part"]
