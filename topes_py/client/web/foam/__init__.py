"""FOAM's server: the API that browsers call, its users' tokens, and the code for browsers."""
