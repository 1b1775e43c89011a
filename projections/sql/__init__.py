"""The campaign as SQL tables, behind `query`, `search` and the `sqlite` export."""
