"""Checks of a CANN repository as it is: definitions against prototypes and binary lists."""
