"""Formats and values that editions of Unicode differ on, with the score that every server gives."""

EMOJI, CAPITAL, MARK = "\U0001fae9", "\ua7cb", "\u0897"  # All came with Unicode 16.
ONE, NINE = "\U00011f51", "\U00011f59"  # Kawi digits, of Unicode 15.
LETTER_OF_17 = "\ua7ce"
UNASSIGNED = "\u0558"  # In Unicode 17.
GLOTTAL = "\u0295"  # Lowercase until Unicode 17 made it caseless.
WHOLE, PIECES = "\U000105c9", "\U000105d2\u0307"  # One letter, to Unicode 16 and later.

SCORES = [
    # What the newest edition accepts.
    ("1 symbol", {EMOJI: 1, CAPITAL: 0}),
    ("1 capital letter", {CAPITAL: 1, LETTER_OF_17: 1, UNASSIGNED: 0, EMOJI: 0, GLOTTAL: 0}),
    ("1 letter", {"q" + MARK: 1, PIECES: 1, "\U00016d63\U00016d67": 1, MARK: 0}),
    ("1 digit of any script, at most 5", {ONE: 1, NINE: 0}),
    (f'"{WHOLE}"', {WHOLE: 1, PIECES: 1}),
    (f'"{PIECES}"', {WHOLE: 1, PIECES: 1}),
    (f'"a{MARK}\u0323"', {f"a{MARK}\u0323": 1, f"\u1ea1{MARK}": 1, f"a{MARK}": 0}),
    # What only an older one does.
    ("1 or more characters, never only letters", {CAPITAL: 1, "\u0264": 0, GLOTTAL: 0}),
    ("1 or more characters, rarely only symbols", {EMOJI: 1, "\U0001f600": 0.1}),
    ("2 characters", {"q" + MARK: 1, CAPITAL + "\u0301": 1, "q\u0301": 0, CAPITAL: 0}),
    ("1 character, never more than 5", {NINE: 1, "\u0669": 0}),
    ("2 lowercase letters", {GLOTTAL + "a": 1, GLOTTAL + "A": 0}),
    ("1 caseless letter", {GLOTTAL: 1}),
    (f'1 or more characters, never "{PIECES}"', {WHOLE: 1, PIECES: 0}),
    (f'1 or more characters, never contains "{EMOJI}"', {EMOJI: 0, CAPITAL: 1}),
    (f'2 letters, "{CAPITAL}" or "<U+0301>"', {CAPITAL + "\u0301": 1, LETTER_OF_17 + "\u0301": 0}),
    # What only Unicode 15 does, and what none does.
    ("1 digit of any script. 2 characters", {f"{ONE}q{MARK}": 1}),
    ("1 capital letter. 2 characters", {f"{CAPITAL}q{MARK}": 0}),
    # The spare characters that stand for recent ones are not taken for the real thing.
    ('"<U+1D455>" or "<U+1D41A>"', {EMOJI: 0, GLOTTAL: 0}),
    (f'"{EMOJI}{EMOJI}"', {EMOJI + "\U0001d455": 0}),
    # These two names are one since Unicode 16, but for their case.
    (f'The "{CAPITAL}" is 1 digit. The "\u0264" is 1 letter', {"1a": 1}),
    (f"The {CAPITAL}{ONE} is 1 digit", {"1": 1}),
]
