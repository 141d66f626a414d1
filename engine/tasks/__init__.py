"""What the recurrent networks learn: one file for each task, or for a few that are alike."""
