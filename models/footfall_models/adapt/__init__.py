"""From footage without labels to a fast model: a general detector teaches it."""
