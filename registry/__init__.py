"""What an operator is: its declaration, its model, and the checks on both."""
