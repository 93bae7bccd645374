#!/bin/sh
# Installs topes into Debian's PostgreSQL. Run it as root from the top of the source tree.
set -eu
major=${PG_MAJOR:-15}

apt-get update -qq
# Only the XML functions need lxml.
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    make python3 python3-lxml "postgresql-$major" "postgresql-plpython3-$major"
make install PYTHON=/usr/bin/python3 PG_CONFIG="/usr/lib/postgresql/$major/bin/pg_config"
