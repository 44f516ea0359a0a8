"""What is on disk: the plugin's journal and bundle, and DSH's logs, which are only ever read."""
