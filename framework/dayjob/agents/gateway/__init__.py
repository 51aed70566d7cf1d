"""The only way from a sandboxed program to its model. One module reads each provider's API."""
