"""How runs, readings and vectors show themselves in a notebook."""
