FROM python:3.11-slim
RUN useradd --create-home lectern && install -d -o lectern /data /models
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source && rm -r /source
USER lectern
ENV LECTERN_DATA=/data LECTERN_MODELS=/models PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["lectern"]
CMD ["serve", "--host", "0.0.0.0"]
