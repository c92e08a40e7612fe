# Every role in a container of its own, with TLS in front. See docs/deploy.md.
name: perudo

x-role: &role
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 50s
  depends_on: [postgres, broker]
  env_file: .env
  environment:
    PERUDO_BASE_URL: https://${PERUDO_DOMAIN:?Set it in deploy/.env}
    PERUDO_SECRET_KEY: ${PERUDO_SECRET_KEY:?Set it in deploy/.env}
    PERUDO_DATABASE_URL: postgres://perudo:${POSTGRES_PASSWORD:?Set it in deploy/.env}@postgres/perudo
    PERUDO_BROKER_URL: redis://broker:6379/0
    PERUDO_TRUSTED_PROXIES: 172.30.83.0/24 fd3c:9a41:7e53:83::/64

x-web: &web
  <<: *role
  command: [web, --host, 0.0.0.0]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
    interval: 10s
    start_period: 2m

services:
  web-1: *web
  web-2: *web

  worker:
    <<: *role
    command: [worker]

  beat:
    <<: *role
    command: [beat]

  smtp:
    <<: *role
    command: [smtp, --host, "::"]
    ports: ["25:2525"]

  proxy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [web-1, web-2]
    environment:
      PERUDO_DOMAIN: ${PERUDO_DOMAIN}
      WEB_NODES: web-1:8000 web-2:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  postgres:
    image: postgres:17
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 256mb
    # Keep failed statements, and rows that violate a constraint, out of the log: they can contain a player's dice.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: perudo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - games:/var/lib/postgresql/data

  broker:
    image: valkey/valkey:9
    restart: unless-stopped
    command: [valkey-server, --save, "", --appendonly, "no", --maxmemory, 256mb]

volumes:
  games:
  certificates:

networks:
  default:
    # Without it, Docker relays each IPv6 visitor from one address of its own, and they all share one rate limit.
    enable_ipv6: true
    ipam:
      config:
        - subnet: 172.30.83.0/24
        - subnet: fd3c:9a41:7e53:83::/64
