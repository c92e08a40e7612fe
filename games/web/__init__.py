"""The web client's files, and the views that serve them."""
