"""Running a project's host functions and its kernel, each in a child process."""
