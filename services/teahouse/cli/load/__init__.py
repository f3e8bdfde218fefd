"""`teahouse load`: the clients that it sends to public and private tables, and what they count."""
