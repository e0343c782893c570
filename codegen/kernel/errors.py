"""Why a row is left to the user's kernel."""


class Unlowerable(Exception):
    """The message reads on from "because"."""
