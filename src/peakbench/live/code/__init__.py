"""Tasks on real code: the user's folders and repositories, their setup, and checks that run commands."""
