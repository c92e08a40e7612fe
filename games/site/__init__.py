"""What an administrator does for the whole site: its pages, its banner, notices to all, and invitations."""
