"""`lectern live`: directs a lecture as it happens, broadcasts it and records it. `broadcast.py` joins the parts."""
