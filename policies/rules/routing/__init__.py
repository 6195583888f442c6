"""Routes, tables and the resources that manage them."""
