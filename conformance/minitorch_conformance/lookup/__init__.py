"""`lookup`: from a C++ error message, or a whole build log, to the clause and its fix."""
