"""Turns a CSV file into a chart."""
