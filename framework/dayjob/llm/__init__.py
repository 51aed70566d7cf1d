"""Language models for any role: providers, retries, prices and faults."""
