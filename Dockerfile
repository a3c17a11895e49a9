# See docs/hosting.md for how to run it.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build && mkdir /data

FROM scratch
# Only --auto-tls needs the root certificates.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/bin/hindsight /hindsight
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
# The image has no /tmp, and SQLite needs a folder for large sorts and for backups.
ENV HINDSIGHT_DATA=/data SQLITE_TMPDIR=/data
VOLUME /data
EXPOSE 8080 3478/udp
ENTRYPOINT ["/hindsight"]
CMD ["serve"]
