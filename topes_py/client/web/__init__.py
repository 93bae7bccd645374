"""`topes serve`: the format editor and FOAM's API, as one small server over the extension."""
