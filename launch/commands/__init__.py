"""What users ask for. Each folder's `api` is exported by `trundle.launch`, and has a command."""
