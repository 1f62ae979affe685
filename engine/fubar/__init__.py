"""The rules of FUBAR. The book has no page numbers, so references are to its headings."""
