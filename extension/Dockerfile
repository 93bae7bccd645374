FROM postgres:15-bookworm

COPY . /usr/src/topes
RUN cd /usr/src/topes && extension/debian.sh && rm -rf /var/lib/apt/lists/* \
 && echo 'CREATE EXTENSION topes CASCADE;' > /docker-entrypoint-initdb.d/topes.sql
