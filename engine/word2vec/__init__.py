"""word2vec with negative sampling. Read sampler.py, loss.py, blocks.py and model.py, in that order.

Shapes: V words in the vocabulary, D dimensions, K negatives, B blocks (or pairs) in an update,
Q vectors that ask and R output rows that answer in each block.
"""
