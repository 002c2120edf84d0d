"""Local files, whatever their format."""
