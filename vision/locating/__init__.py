"""From the tags that were read to where each piece stands."""
