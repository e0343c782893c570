"""An evaluator for the C++ that operator definitions use. Nothing is compiled or run.

Whatever it does not know raises a DefinitionError with the file, the line and the construct.
"""
