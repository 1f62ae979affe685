"""Shots, volleys and the effects of hits."""
