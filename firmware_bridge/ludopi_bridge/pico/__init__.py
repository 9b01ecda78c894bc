"""The firmware. It is MicroPython: no `typing`, no dataclasses, and times in whole milliseconds.

Once it is set up, it allocates nothing: collecting garbage would stop the loop for 9 ms. So what
runs at each turn or frame uses no slice, generator or f-string, and fills buffers that it keeps.
"""
