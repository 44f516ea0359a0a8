"""What a failure is. Like the policy, this does no I/O and reads no clock."""
