"""Capacity reservations and placement groups."""
