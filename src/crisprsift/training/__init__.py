"""How each bundled model is made and evaluated."""
