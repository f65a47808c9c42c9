FROM python:3.12-slim
RUN pip install --no-cache-dir numpy scipy sympy pandas
USER nobody
WORKDIR /tmp
