"""Dumps one database and restores it into another, failing at the first error."""

OWNER = "editor"  # It is no superuser.

# The options of pg_dump, and those of pg_restore or None for psql.
WAYS = {
    "plain": ([], None),
    "inserts": (["--inserts"], None),
    "parallel": (["-Fc"], ["-j4"]),
    "directory": (["-Fd", "-j4"], ["-j4"]),
    "one transaction": (["-Fc"], ["--single-transaction", "--no-owner", "--no-acl"]),
}


def copy(source, target, dump_options=(), restore_options=None, role="postgres"):
    server, file = source.server, source.server.directory / f"{target.name}.dump"
    server.run("pg_dump", "-U", role, *dump_options, "-f", file, source.name)
    into = ["-U", role, "-d", target.name]
    if restore_options is None:
        server.run("psql", "-X", "-v", "ON_ERROR_STOP=1", *into, "-f", file)
    else:
        server.run("pg_restore", "--exit-on-error", *restore_options, *into, file)


def copy_as_owner(source, new_database, dump_options=(), restore_options=None):
    """A copy that the database's owner has made. It may not comment on extensions."""
    target = new_database(f"TEMPLATE with_topes OWNER {OWNER}")
    copy(source, target, ["--no-comments", *dump_options], restore_options, role=OWNER)
    return target
