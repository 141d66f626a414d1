"""Training a recurrent network on a task, and looking inside it."""
