"""How routing tests say that they could not be run or saved."""


class SuiteError(Exception):
    """The message is a plain sentence for the user."""
