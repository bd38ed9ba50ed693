"""From a table to genes × samples, whichever tool laid it out."""
