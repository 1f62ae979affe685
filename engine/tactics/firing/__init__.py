"""Shots, volleys and what hits do."""
