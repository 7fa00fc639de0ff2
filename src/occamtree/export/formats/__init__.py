"""The export formats, by the name that `occamtree show --format` takes."""
