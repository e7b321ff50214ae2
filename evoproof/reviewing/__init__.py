"""Reviewing a paper as it is: a status for every link of its derivations."""
