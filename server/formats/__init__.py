"""Reading and writing what users type and save, and saying what is wrong with it."""
