"""From a quandary to ranked principles."""
