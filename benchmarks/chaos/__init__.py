"""Many sessions at once, while requests fail, processes die and humans interfere, all by one seed."""
