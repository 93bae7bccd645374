"""The default inference.

A column is read as the most regular thing that most of its rows agree on: a closed set, a number,
a code, words, or else free text. The rows that disagree are read again in the same way, and give
the other shapes. Rows decide what is usual; distinct values decide what is certain.
"""
