"""Where photos come from. Each source yields photo records."""
