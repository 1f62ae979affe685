"""Frames to a table: cameras, the tag reader, the kit and the tracker."""
