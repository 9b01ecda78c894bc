"""Each kind of part, described once. A new kind of output is a file here, listed in kinds.py."""
