import time

import psycopg
import pytest


def parallel_settings(connection):
    """What makes the planner choose a parallel plan wherever it may."""
    is_old = connection.info.server_version < 16_00_00
    return {
        "force_parallel_mode" if is_old else "debug_parallel_query": "regress",
        "parallel_setup_cost": 0,
        "parallel_tuple_cost": 0,
        "min_parallel_table_scan_size": 0,
    }


class Database:
    """One connection to a test database, with short ways to ask it things."""

    def __init__(self, server, name):
        self.server = server
        self.name = name
        self.connection = psycopg.connect(
            server.dsn, dbname=name, autocommit=True, client_encoding="UTF8", prepare_threshold=None
        )
        self._others = []

    def another(self):
        self._others.append(Database(self.server, self.name))
        return self._others[-1]

    def as_role(self, role):
        other = self.another()
        other.run(f"SET SESSION AUTHORIZATION {role}")
        return other

    def close(self):
        self.connection.close()
        for other in self._others:
            other.close()

    def run(self, sql, *parameters):
        return self.connection.execute(sql, parameters or None)

    def rows(self, sql, *parameters):
        return self.run(sql, *parameters).fetchall()

    def column(self, sql, *parameters):
        return [value for (value,) in self.rows(sql, *parameters)]

    def one(self, sql, *parameters):
        [value] = self.column(sql, *parameters)
        return value

    def error(self, sql, *parameters):
        with pytest.raises(psycopg.Error) as caught:
            self.run(sql, *parameters)
        return caught.value.diag

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not self.one(f"SELECT {condition}"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)

    def save(self, name, english):
        return self.one("SELECT topes_save(%s, %s)", name, english)

    def learn(self, name, examples):
        return self.one("SELECT topes_save(%s, topes_infer(%s::text[]))", name, list(examples))

    def score(self, name, value):
        return self.one("SELECT check_pattern(%s, %s)", name, value)

    def explain(self, name, value):
        return self.one("SELECT topes_explain(%s, %s)", name, value)

    def python_calls(self, sql):
        """How many times the query enters Python."""
        calls = "SELECT pg_stat_get_xact_function_calls('topes.python'::regproc)"
        with self.connection.transaction():
            self.run("SET LOCAL track_functions = 'pl'")
            before = self.one(calls) or 0
            self.run(sql)
            return (self.one(calls) or 0) - before
