"""TeX itself: tokens with their places, macros, conditionals and files."""
