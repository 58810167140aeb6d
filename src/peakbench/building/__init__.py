"""`peakbench build`: turning drafts into workflows, by running them to find their edges and figures."""
