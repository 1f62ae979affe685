"""Turns camera frames into observations of the table, with cameras, the tag reader, the kit and the tracker."""
