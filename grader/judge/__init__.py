"""Key and observed values in, result out. Nothing here does I/O."""
