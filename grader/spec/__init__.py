"""An assignment's YAML files, read into typed records."""
