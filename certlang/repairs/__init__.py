"""Turns an answer that misses by rounding into a nearby one that is exactly valid.

Nothing here is trusted: the result is written out, read back and checked like any answer.
"""
