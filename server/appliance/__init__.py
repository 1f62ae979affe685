"""Checks and maintains the computer that Tablesight runs on."""
