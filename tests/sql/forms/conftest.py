import json
import uuid

import pytest


class Forms:
    """Short ways to fill in forms."""

    def __init__(self, db):
        self.db = db

    def learn(self, form, user, space="public", **fields):
        self.db.run("SELECT topes_learn(%s, %s, %s, %s)", form, json.dumps(fields), user, space)

    def suggest(self, form, field, user, prefix="", space="public", method="auto", **filled):
        query = "SELECT * FROM topes_suggest(%s, %s, %s, %s, %s, space => %s, method => %s)"
        return self.db.rows(query, form, field, json.dumps(filled), user, prefix, space, method)

    def values(self, *arguments, **options):
        return [value for value, _, _ in self.suggest(*arguments, **options)]

    def filled_in(self, *arguments, **options):
        found = self.suggest(*arguments, **options)
        return next((value for value, probability, _ in found if probability >= 0.75), None)


@pytest.fixture
def forms(db):
    return Forms(db)


@pytest.fixture
def travel(forms):
    trips = [("Boston", "Massachusetts"), ("New York", "New York"), ("Austin", "Texas")]
    for n in range(12):
        city, state = trips[n % 3]
        person = {"name": f"Person {n}", "address": f"{n} Elm St"}
        forms.learn("travel", f"u{n}", **person, origin="San Francisco", city=city, state=state)
    return forms


@pytest.fixture
def role(db):
    name = f"role_{uuid.uuid4().hex}"
    db.run(f"CREATE ROLE {name}")
    yield name
    db.run(f"RESET ROLE; DROP OWNED BY {name}; DROP ROLE {name}")
