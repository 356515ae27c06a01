# Drover for registered machines. docs/operator/install.md has the steps. The three talk through sockets in shared volumes.
name: drover

x-drover: &drover
  image: drover
  restart: unless-stopped
  # It reaps the SSH connections that the runner leaves open.
  init: true
  security_opt: ["no-new-privileges:true"]

services:
  console:
    <<: *drover
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
    hostname: drover-console
    # Further settings, such as DROVER_OPERATOR_RANGES=10.0.0.0/24.
    env_file:
      - path: settings.env
        required: false
    environment:
      DROVER_PUBLIC_URL: https://${CONSOLE_NAME:?name the host as people will type it}
    volumes:
      - state:/var/lib/drover-console
      - backups:/var/backups/drover
      - workers:/run/drover-web
      - postgres-socket:/run/postgresql
    depends_on: [postgres]
    stop_grace_period: 20s

  nginx:
    <<: *drover
    # The console's service builds the image.
    pull_policy: never
    command: [nginx]
    hostname: ${CONSOLE_NAME}
    # So that `drover doctor` finds it by that name.
    networks:
      default:
        aliases: ["${CONSOLE_NAME}"]
    ports: ["80:80", "443:443"]
    volumes:
      - tls:/etc/drover/tls
      - workers:/run/drover-web
    depends_on: [console]

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Only the console, which shares its socket, can reach it. So it needs no password.
    network_mode: none
    environment:
      POSTGRES_USER: drover
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - postgres-socket:/var/run/postgresql

volumes:
  state:
  backups:
  database:
  tls:
  workers:
  postgres-socket:
