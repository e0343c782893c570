"""What every part uses: errors, limits on size, and reading and writing files."""
