"""How a command says that it could not run."""


class CommandError(Exception):
    """Ends the command with status 2. The message is a plain sentence for the user."""
