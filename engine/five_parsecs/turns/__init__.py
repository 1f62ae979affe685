"""The course of a battle, step by step."""
