"""Formulas as trees with places and no meaning. No symbol is refused."""
