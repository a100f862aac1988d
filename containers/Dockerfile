# One target for each tool. `make containers` builds them all; see docs/containers.md.

# Any Debian or Ubuntu image with Python 3.11 or later, its venv module and its headers.
ARG BASE=docker.io/library/python:3.11-slim-bookworm


FROM ${BASE} AS environment
# Nextflow measures each task with ps.
RUN apt-get update && apt-get install --yes --no-install-recommends procps && rm -rf /var/lib/apt/lists/*
RUN python3 -m venv /opt/crisprsift
COPY requirements.txt /opt/crisprsift/constraints.txt
ENV PATH=/opt/crisprsift/bin:$PATH \
    LANG=C.UTF-8 \
    PIP_CONSTRAINT=/opt/crisprsift/constraints.txt \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PIP_NO_CACHE_DIR=1 \
    PIP_NO_WARN_CONFLICTS=0
RUN pip install tqdm xopen


FROM environment AS builder
# A wheel in dist/ that was built for BASE's Python saves compiling one.
ARG WHEEL=
COPY . /source
RUN mkdir /dist && if [ -n "$WHEEL" ]; then cp /source/$WHEEL /dist; else \
        apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev \
        && pip wheel --no-deps --wheel-dir /dist /source; \
    fi


# The layers that tools share.

FROM environment AS core
COPY --from=builder /dist /opt/wheel
RUN pip install --no-deps /opt/wheel/crisprsift-*.whl
WORKDIR /data

FROM core AS numpy
RUN pip install numpy

FROM numpy AS comparing
RUN pip install rapidfuzz

FROM numpy AS folding
RUN pip install ViennaRNA

FROM folding AS validating
RUN pip install rapidfuzz

FROM validating AS reading
RUN pip install biopython

FROM reading AS cas
RUN apt-get update && apt-get install --yes --no-install-recommends ncbi-blast+ && rm -rf /var/lib/apt/lists/*
RUN pip install platformdirs pyhmmer pyrodigal
ENV CRISPRSIFT_CAS_DATABASE=/opt/cas_profiles
RUN crisprsift download_cas_profiles


# The tools.

FROM reading AS find_arrays
USER 65534:65534
CMD ["find_arrays", "--help"]

FROM comparing AS import_arrays
RUN pip install biopython
USER 65534:65534
CMD ["import_arrays", "--help"]

FROM comparing AS filter_arrays
USER 65534:65534
CMD ["filter_arrays", "--help"]

FROM validating AS rf_validate
USER 65534:65534
CMD ["rf_validate", "--help"]

FROM folding AS featurize
USER 65534:65534
CMD ["featurize", "--help"]

FROM numpy AS classify
USER 65534:65534
CMD ["classify", "--help"]

FROM cas AS find_cas
USER 65534:65534
CMD ["find_cas", "--help"]

FROM cas AS cas_benchmark
USER 65534:65534
CMD ["cas_benchmark", "--help"]

FROM core AS export_arrays
RUN pip install rapidfuzz
USER 65534:65534
CMD ["export_arrays", "--help"]

FROM numpy AS merge_results
USER 65534:65534
CMD ["merge_results", "--help"]

FROM reading AS make_report
RUN pip install Jinja2
USER 65534:65534
CMD ["make_report", "--help"]

FROM reading AS train_model
RUN pip install matplotlib scikit-learn scipy threadpoolctl xgboost-cpu
USER 65534:65534
CMD ["train_model", "--help"]

FROM cas AS run
RUN pip install Jinja2
USER 65534:65534
CMD ["crisprsift", "run", "--help"]
