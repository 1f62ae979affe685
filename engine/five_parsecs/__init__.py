"""The rules of Five Parsecs From Home, 2nd edition. Page numbers in this package are that book's."""
