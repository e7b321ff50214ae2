"""LaTeX for readers: as MathML, as plain text, and in a form that GitHub and TeX both take."""
