"""Looking after the computer that Tablesight runs on."""
