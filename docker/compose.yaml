# docker compose -f docker/compose.yaml up -d
# Settings go in docker/server.env; see server.env.example.
name: fivefold

# The next `up` from another shell would drop these variables, so setting one outside server.env is
# an error. `_SETTING_SOURCE` is never set.
x-file-only-settings:
  - ${FIVEFOLD_PASSWORD:+${_SETTING_SOURCE:?unset FIVEFOLD_PASSWORD in the shell and docker/.env, and set it in docker/server.env}}
  - ${FIVEFOLD_PASSWORD_FILE:+${_SETTING_SOURCE:?unset FIVEFOLD_PASSWORD_FILE in the shell and docker/.env, and set it in docker/server.env}}
  - ${FIVEFOLD_ACCESS:+${_SETTING_SOURCE:?unset FIVEFOLD_ACCESS in the shell and docker/.env, and set it in docker/server.env}}
  - ${FIVEFOLD_PUBLIC_ADDRESS:+${_SETTING_SOURCE:?unset FIVEFOLD_PUBLIC_ADDRESS in the shell and docker/.env, and set it in docker/server.env}}

services:
  server:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: fivefold-server
    restart: unless-stopped
    ports:
      - "${FIVEFOLD_PORT:-27555}:${FIVEFOLD_PORT:-27555}/udp"
    env_file:
      - { path: server.env, required: false, format: raw }
      - inherited.env
    environment:
      FIVEFOLD_PORT: # From the shell or docker/.env, so that it matches the published port.
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # Rotates the log, which the default driver does not.

volumes:
  data:
