"""C++ witnesses: each clause compiled and run against real PyTorch, and the records of it."""
