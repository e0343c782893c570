"""The files of a project, gathered for each operator."""
