"""The language of a pack's steps, and its interpreter."""
