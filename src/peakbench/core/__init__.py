"""Code that every other package uses: errors, units, reading users' files, and storing ours."""
