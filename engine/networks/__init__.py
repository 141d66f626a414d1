"""Networks: cells in layers and directions, with what goes before them and after them."""
