"""Is it true, and how do we say so?"""
