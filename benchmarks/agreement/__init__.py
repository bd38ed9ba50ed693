"""Accuracy, and agreement with the original programs. Each module is a command."""
