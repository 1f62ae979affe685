"""Maps pixels to inches, with the lens and the camera's pose over the table. Pixel centres are whole numbers."""
