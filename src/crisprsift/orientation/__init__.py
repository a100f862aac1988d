"""The strand that an array is transcribed from."""

from crisprsift.orientation.calling import call_arrays, call_repeats, repeat_strands, settle_strands

__all__ = ["call_arrays", "call_repeats", "repeat_strands", "settle_strands"]
