"""Ways to hold action values. They differ in how far one update generalises."""
