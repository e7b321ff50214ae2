"""The errors that evoproof raises on purpose."""


class EvoproofError(Exception):
    """The base of every error that evoproof raises on purpose."""


class InputError(EvoproofError):
    """Bad input. The message names the place and the remedy; commands exit with status 2."""


class ProofError(EvoproofError):
    """The kernel does not accept a step. It says nothing about whether the claim is true."""
