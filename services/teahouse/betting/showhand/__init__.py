"""Show Hand (梭哈), a five-card stud: its hands, its round and its bot."""
