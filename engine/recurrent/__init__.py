"""Recurrent networks, with backpropagation through time written out.

Shape letters: T steps, B sequences in a batch, D input features, H hidden units, V symbols.
Arrays are T x features x B, so that each gate at each step is one contiguous block.
"""
