"""One reader for each document format. `files` chooses among them."""
