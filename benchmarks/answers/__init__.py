"""The cards and answers of the product and of the plain pipeline, and how they are judged."""
