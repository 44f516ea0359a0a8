"""Cut answers from a real model, on the real DSH."""
