"""The subtype of an array, named from its repeat."""
