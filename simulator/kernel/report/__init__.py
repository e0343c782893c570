"""What a launch did, in the user's terms."""
