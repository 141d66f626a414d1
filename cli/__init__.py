"""The gatelab command."""
