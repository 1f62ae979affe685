"""Works out where each piece stands from the tags that were read."""
