"""What the training of every detector shares: the loop, its checkpoint and the score mapping."""
