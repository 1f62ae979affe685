"""Tags on paper: which codes to give out, the strips and cards that carry them, and the PDF. Lengths are in mm."""
