"""Flat shapes and drawing helpers, for reports, the live view and Gymnasium. They know no rig."""
