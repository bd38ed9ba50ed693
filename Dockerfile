FROM node:26-trixie-slim AS node

# The full image has the compiler that fastcluster needs.
FROM python:3.14-trixie AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /source
COPY . .
RUN python -m venv /opt/genotell \
    && /opt/genotell/bin/pip install --no-cache-dir --constraint constraints.txt '.[s3]'

FROM python:3.14-slim-trixie
# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home genotell \
    && install --directory --owner genotell --mode 700 /data
COPY --from=build /opt/genotell /opt/genotell
ENV PATH=/opt/genotell/bin:$PATH GENOTELL_HOME=/data XDG_CACHE_HOME=/data/cache
USER genotell
WORKDIR /home/genotell
EXPOSE 8000
CMD ["genotell", "serve", "--host", "0.0.0.0", "--no-workers"]
