# One image for the console and for its nginx, made from the Debian package. Its context is the top of the checkout.

FROM debian:13-slim AS build
COPY . /source
RUN cd /source && conf/dev/install-packages build deb && make deb

FROM debian:13-slim
# Postgres has a container of its own. The certificate that installing makes must not stay in a layer.
RUN --mount=from=build,source=/source/build,target=/package \
    mkdir -p /etc/postgresql-common/createcluster.d && \
    echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.d/drover.conf && \
    apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        systemd-standalone-sysusers systemd-standalone-tmpfiles /package/drover_*.deb && \
    rm -rf /etc/drover/tls /etc/ssl/private/ssl-cert-snakeoil.key /etc/nginx/sites-enabled/default /var/lib/apt/lists/*
COPY docker/entry /usr/local/bin/drover-entry

ENV DROVER_LOCAL_NODES=off
ENTRYPOINT ["drover-entry"]
CMD ["console"]
