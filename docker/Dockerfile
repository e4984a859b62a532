# The dedicated server. Build it from the repository root:
#   docker build -f docker/Dockerfile -t fivefold-server .
ARG BASE=docker.io/library/debian:bookworm-slim
ARG MICROMAMBA=mambaorg/micromamba:2

FROM $MICROMAMBA AS micromamba

FROM $BASE AS build
WORKDIR /source
COPY run .
RUN apt-get update \
 && apt-get install -y --no-install-recommends $(bash run packages server) \
      ca-certificates dpkg-dev file
# Debian has neither GCC 16 nor CMake 4.4.
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY scripts/install-toolchain scripts/
RUN scripts/install-toolchain
ENV PATH=/source/.toolchain/bin:$PATH
COPY . .
RUN cmake --preset server \
 && ninja -C build -j "$(nproc)" fivefold-server \
 && cd build && cpack -G DEB

FROM $BASE
# apt installs the shared libraries that the server links as dependencies of the package.
COPY --from=build /source/build/fivefold-server_*.deb /tmp/
# A new volume inherits mode 0777 from /data, so the server can write to it under any --user.
RUN apt-get update \
 && apt-get install -y --no-install-recommends /tmp/fivefold-server_*.deb \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/*.deb \
 && install -d -o 10001 -g 10001 -m 0777 /data
USER 10001:10001
ENV FIVEFOLD_DATA_DIR=/data
VOLUME /data
EXPOSE 27555/udp
HEALTHCHECK --interval=15s --timeout=5s --start-period=15s CMD ["fivefold-server", "health"]
ENTRYPOINT ["fivefold-server"]
