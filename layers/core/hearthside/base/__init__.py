"""What every feature stands on: records, transactions, due work, ports and replies."""
