"""Writing a project to disk, and knowing whose each file is."""
