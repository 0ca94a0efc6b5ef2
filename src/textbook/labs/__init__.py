"""Labs: pages whose `python` blocks are the cells of a notebook."""
