"""Holds what all pages share: reading a request, writing boards, and failing clearly."""
