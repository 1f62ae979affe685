"""Battlefield Support."""
