"""An ordinary mail account: its addresses, signing in to it, and trying it. None of this needs Django's settings."""
