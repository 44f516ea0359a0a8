"""A DeepSeek Harness plugin that finishes the work a failure interrupted."""
