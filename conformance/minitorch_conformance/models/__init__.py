"""Models of earlier behaviour: each file is a target that is minitorch with one thing changed.

They exist to show that a clause can fail, so each covers what the clauses touch and no more.
"""
