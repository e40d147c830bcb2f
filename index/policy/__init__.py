"""An organisation's own documents: from files to clauses, and which of them apply."""
