# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.14-slim-trixie AS build
WORKDIR /src
COPY requirements/base.txt requirements/
RUN python -m venv /opt/perudo && /opt/perudo/bin/pip install --no-cache-dir --requirement requirements/base.txt
COPY pyproject.toml README.md ./
COPY accounts accounts
COPY games games
COPY perudo_api perudo_api
RUN /opt/perudo/bin/pip install --no-cache-dir --no-deps .

FROM python:3.14-slim-trixie
RUN useradd --system --uid 10001 --create-home --home-dir /var/lib/perudo perudo
COPY --from=build /opt/perudo /opt/perudo
ENV PATH=/opt/perudo/bin:$PATH PERUDO_DATA_DIR=/var/lib/perudo
USER perudo
WORKDIR /var/lib/perudo
EXPOSE 8000 2525
ENTRYPOINT ["perudo"]
CMD ["web", "--host", "0.0.0.0"]
