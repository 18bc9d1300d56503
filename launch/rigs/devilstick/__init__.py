"""The devil stick: two hands keep a stick in the air by hitting it to each other."""
