"""`peakbench adopt`: moving an MCP client's servers behind the gate."""
