"""What users ask for, from library to answer. Pages, commands and Python share these."""
