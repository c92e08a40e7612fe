"""`perudo doctor`. It starts nothing, changes nothing, and contacts only what the settings name."""
