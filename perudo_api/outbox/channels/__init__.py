"""One attempt to send one message, for each channel."""
