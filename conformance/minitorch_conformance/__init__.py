"""The specification of five PyTorch changes, as tests that run on any implementation.

Start with `clause.py` for the format and `clauses/` for the content. Nothing here imports
minitorch unless it is the target, so an implementation under test may take that name itself.
"""
