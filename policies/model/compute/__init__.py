"""What an instance is launched with: templates, images, capacity reservations and placement groups."""
