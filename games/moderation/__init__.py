"""Reports, sanctions and what staff can do to a game. Every act is checked, and written to the audit log."""
