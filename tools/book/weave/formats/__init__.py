"""The book as Markdown, as a PDF and as a web site."""
