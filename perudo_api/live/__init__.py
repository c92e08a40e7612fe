"""Streams and long polls. While one waits it holds no thread and no database connection."""
