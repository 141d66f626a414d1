"""Runs in the server: who trains them, who watches them, and the route that serves frames."""
