"""The strand that an array is transcribed from."""

from crisprsift.orientation.model import predict_strands, repeat_strands

__all__ = ["predict_strands", "repeat_strands"]
