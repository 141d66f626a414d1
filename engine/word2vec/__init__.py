"""word2vec with negative sampling. Read loss.py, training.py, sampler.py and model.py, in order.

Shapes: V words in the vocabulary, D dimensions and K negatives. A text is an array of word ids,
with BREAK after each sentence.
"""
