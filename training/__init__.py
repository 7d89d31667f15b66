"""The encoder's corpus, training and scoring."""
