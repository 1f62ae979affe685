"""The campaign's forms and sheets, for the tablet and for printing."""
