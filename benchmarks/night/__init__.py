"""A task meets each way of dying, and each healthy thing that looks like one, with the plugin and without."""
