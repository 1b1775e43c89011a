"""What is worked out from a view and kept between commands, outside the campaign."""
