"""The casebook: model-written notes, each on one kind of situation, and the search for them."""
