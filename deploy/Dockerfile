# The dedicated server. From the root of the repository: docker build -f deploy/Dockerfile -t freerun .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked -p freerun-cli

FROM debian:bookworm-slim
COPY --from=build /source/target/release/freerun /usr/local/bin/freerun
USER 65534:65534
EXPOSE 7777/udp 9100/tcp
ENTRYPOINT ["freerun"]
CMD ["serve", "course", "--listen", "0.0.0.0:7777", "--key", "/etc/freerun/server.key", "--agones", "--metrics", "0.0.0.0:9100"]
