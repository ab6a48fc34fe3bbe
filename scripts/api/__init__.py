"""The public API as data, and the files that are written from it."""
