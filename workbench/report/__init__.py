"""Result records as text, JSON, CSV, Markdown, LaTeX and plots."""
