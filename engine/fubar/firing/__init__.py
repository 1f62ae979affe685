"""Shots, their odds and what they do."""
