"""What happens as time passes: the sweep, nudges, timeouts and heartbeats."""
