"""Small records that real programs wrote, and the script that made them."""
