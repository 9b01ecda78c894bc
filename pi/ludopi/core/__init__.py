"""From the switches to the outputs, and the loop that runs it. Nothing here knows a pin."""
