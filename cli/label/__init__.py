"""The full-screen queue of `cuebook label`."""
