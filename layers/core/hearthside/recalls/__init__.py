"""Government recall notices: reading, indexing and matching them."""
