"""What the pipeline's stages share: the plan, their files, the statistics and the report."""
