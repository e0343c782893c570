"""From a project's sources to programs that run on this machine."""
