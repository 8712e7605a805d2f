"""Tables in and out: files of each format, data frames, and a second table read as the first was."""
