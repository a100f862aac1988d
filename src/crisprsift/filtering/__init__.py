"""Look-alikes rejected by rule."""
